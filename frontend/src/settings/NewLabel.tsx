/** The form that adds labels. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";

export function splitNames(typed: string): string[] {
  return typed.split(/[,;]/).filter((name) => name.trim());
}

export function NewLabel({ projectId }: { projectId: number }) {
  const [typed, setTyped] = useDraft("new label", "");
  const refresh = useRefresh(projectId);
  const add = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/labels/", {
          ...inProject(projectId),
          body: { labels: splitNames(typed) },
        }),
      ),
    onSuccess: () => {
      setTyped("");
      return refresh();
    },
  });
  return (
    <>
      <Form className="inline" onSend={() => add.mutate()}>
        <input
          required
          aria-label="New label"
          placeholder="New label"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button>Add</button>
      </Form>
      <Failure error={add.error} />
    </>
  );
}
