/** A name that is saved by Enter or its button, since a rename reaches everyone's work. */
import { useMutation } from "@tanstack/react-query";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";

interface Props {
  projectId: number;
  /** Unique on the page, such as "the value mild of Severity". */
  of: string;
  name: string;
  send: (name: string) => Promise<unknown>;
}

export function Rename({ projectId, of, name, send }: Props) {
  const [typed, setTyped, forget] = useDraft(of, name);
  const refresh = useRefresh(projectId);
  const save = useMutation({
    mutationFn: send,
    onSuccess: (_, sent) => refresh().then(() => forget(sent)),
  });
  return (
    <div className="rename">
      <Form className="inline" onSend={() => typed !== name && save.mutate(typed)}>
        <input
          required
          dir="auto"
          aria-label={`Name of ${of}`}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {typed !== name && (
          <button className="primary" disabled={save.isPending}>
            Rename
          </button>
        )}
      </Form>
      <Failure error={typed !== name ? save.error : null} />
    </div>
  );
}
