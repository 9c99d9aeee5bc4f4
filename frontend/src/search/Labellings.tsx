/** What a person has labelled by finding, to undo it. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

export function Labellings({ projectId }: { projectId: number }) {
  const { data, error } = useQuery({
    queryKey: [projectId, "labellings"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/labellings/", inProject(projectId))),
  });
  const undo = useMutation({
    mutationFn: async (id: string) => {
      const path = "/api/v1/projects/{project_id}/labellings/{labelling_id}/undo/";
      const params = { path: { project_id: projectId, labelling_id: id } };
      for (let allKept = 0; ;) {
        const { kept, left } = await answer(client.POST(path, { params }));
        allKept += kept;
        if (!left) return allKept;
      }
    },
    onSettled: useRefresh(projectId),
  });
  return (
    <section className="card stack" aria-label="Labelled lately">
      <h2>Labelled lately</h2>
      {data?.length === 0 && <p className="quiet small">What you label here can be undone here.</p>}
      {data?.map(({ id, phrase, label, mentions }) => (
        <div key={id} className="spread unbroken">
          <span className="breakable">
            “{phrase}” as {label} <span className="quiet small">{count(mentions, "mention")}</span>
          </span>
          <button disabled={undo.isPending} onClick={() => undo.mutate(id)}>
            Undo
          </button>
        </div>
      ))}
      {undo.isSuccess && (
        <Notice>
          Undone.
          {undo.data > 0 && ` Kept, since it has been worked on: ${count(undo.data, "mention")}.`}
        </Notice>
      )}
      <Failure error={error ?? undo.error} />
    </section>
  );
}
