/** The columns of metadata, and which of them people get. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

const ROUTE = "/api/v1/projects/{project_id}/identifier-columns/";

export function useColumns(projectId: number) {
  return useQuery({
    queryKey: [projectId, "identifier columns"],
    queryFn: () => answer(client.GET(ROUTE, inProject(projectId))),
  });
}

export function IdentifierSettings({ project }: { project: Schema["Project"] }) {
  const { data: columns = [], error } = useColumns(project.id);
  const refresh = useRefresh(project.id);
  const choose = useMutation({
    mutationFn: (body: { key: string; chosen: boolean }) =>
      answer(client.POST(ROUTE, { ...inProject(project.id), body })),
    onSuccess: refresh,
  });
  if (!columns.length) return <Failure error={error} />;
  const sent = choose.isPending ? choose.variables : undefined;
  return (
    <section className="card stack" aria-label="Columns of metadata">
      <h2>Columns of metadata</h2>
      <p className="quiet small">
        A ticked column is shown to every annotator, filters the list, and goes into exports. The
        others are withheld. A column that may identify a person starts unticked.
      </p>
      {columns.map(({ key, chosen, documents }) => (
        <label key={key} className="check breakable">
          <input
            type="checkbox"
            checked={sent?.key === key ? sent.chosen : chosen}
            onChange={(event) => choose.mutate({ key, chosen: event.target.checked })}
          />
          {key} <span className="quiet small">{count(documents, "document")}</span>
        </label>
      ))}
      <Failure error={choose.error} />
    </section>
  );
}
