/** Whether annotating pays: the learning curve, and the effort that documents take. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useLearning } from "../api/queries";
import { outbox } from "../editor/saving/delivery";
import { Failure, Notice } from "../shell/Notice";
import { Curve } from "./Curve";

export function Progress({ projectId }: { projectId: number }) {
  const latest = useLearning(projectId).data?.latest?.number;
  const { data, error } = useQuery({
    queryKey: [projectId, "progress", latest],
    queryFn: async () => {
      await outbox.emptied();
      const path = "/api/v1/projects/{project_id}/learning/progress/";
      return answer(client.GET(path, inProject(projectId)));
    },
    placeholderData: keepPreviousData,
  });
  return (
    <section className="card stack" aria-label="Progress">
      <h2>Progress</h2>
      <Failure error={error} />
      {data?.has_levelled && (
        <Notice>
          More annotation has stopped helping the model: the last third of your work gained less
          than one point. Mending possible mistakes in accepted work may do more.
        </Notice>
      )}
      {data?.curve.length === 0 && (
        <p className="quiet">
          This will show how the suggestions improve, once a model has been trained and tested.
        </p>
      )}
      {!!data?.curve.length && <Curve points={data.curve} />}
      {!!data?.all.documents && <Effort progress={data} />}
    </section>
  );
}

function Effort({ progress: { first, latest, all } }: { progress: Schema["Progress"] }) {
  const stretches = all.documents >= 2 * first.documents ? { First: first, Latest: latest } : {};
  return (
    <table className="scores small effort">
      <caption className="quiet">
        What became of the suggestions in the documents that people accepted, and the time for a
        document. A pause counts as two minutes at most.
      </caption>
      <thead>
        <tr>
          <td />
          <th>Accepted unchanged</th>
          <th>Changed</th>
          <th>Rejected</th>
          <th>Median time</th>
        </tr>
      </thead>
      <tbody>
        {Object.entries({ ...stretches, All: all }).map(([name, effort]) => {
          const verdicts = [effort.accepted, effort.changed, effort.rejected];
          const decided = verdicts.reduce((sum, some) => sum + some);
          return (
            <tr key={name}>
              <th scope="row">
                {name} documents <span className="quiet">({effort.documents})</span>
              </th>
              {verdicts.map((some, column) => (
                <td key={column}>{decided ? `${Math.round((100 * some) / decided)}%` : "–"}</td>
              ))}
              <td>{duration(effort.median_seconds)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function duration(seconds: number | null): string {
  if (seconds === null) return "–";
  return seconds < 100 ? `${Math.round(seconds)} s` : `${(seconds / 60).toFixed(1)} min`;
}
