/** Each pair's agreement, by label and by type. */
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";
import { TypeAgreement } from "./TypeAgreement";

export function Agreement({ project }: { project: Schema["Project"] }) {
  const { data, error } = useQuery({
    queryKey: [project.id, "agreement"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/agreement/", inProject(project.id))),
  });
  return (
    <section className="card stack" aria-label="Agreement">
      <h2>Agreement</h2>
      <Failure error={error} />
      {data?.length === 0 && (
        <p className="quiet">
          No document has been accepted by two people yet. On the Team page, a manager sets a share
          to be annotated twice.
        </p>
      )}
      {data?.map((pair) => (
        <Pair key={`${pair.first} ${pair.second}`} project={project} pair={pair} />
      ))}
      {!!data?.length && (
        <p className="quiet small">
          Strict F1 wants the same label and the same words. Overlap F1 wants the same label and a
          character in common. Shared F1 counts only what is said about mentions that both have.
          Kappa is over the mentions that both have, and for a field over the documents. All are of
          each person’s own work, before any adjudication.
        </p>
      )}
    </section>
  );
}

function Pair({ project, pair }: { project: Schema["Project"]; pair: Schema["Pair"] }) {
  const { first, second } = pair;
  const rows = [
    ...Object.entries(pair.by_label).sort(([a], [b]) => a.localeCompare(b)),
    ["", pair.all] as const,
  ];
  return (
    <div className="stack tight">
      <h3>
        {first} and {second}{" "}
        <span className="quiet small">on {count(pair.documents, "document")}</span>
      </h3>
      <table className="scores small agreement">
        <thead>
          <tr>
            <td />
            <th>Mentions of each</th>
            <th>Strict F1</th>
            <th>Overlap F1</th>
            <th>Kappa of codes</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, tally]) => (
            <tr key={label}>
              <th>{label || <strong>All labels</strong>}</th>
              <td>
                {tally.first} / {tally.second}
              </td>
              <td>{tally.strict_f1?.toFixed(1) ?? "–"}</td>
              <td>{tally.overlap_f1?.toFixed(1) ?? "–"}</td>
              <td>
                {tally.kappa?.toFixed(2) ?? "–"}{" "}
                {tally.coded > 0 && <span className="quiet">of {tally.coded}</span>}
              </td>
              <td>
                <Link
                  href={`/projects/${project.id}/review?${new URLSearchParams({ first, second, ...(label && { label }) })}`}
                >
                  Disagreements
                </Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <TypeAgreement projectId={project.id} pair={pair} />
    </div>
  );
}
