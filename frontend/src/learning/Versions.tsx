/** Each model version's data and verdict, with the buttons that roll back and pin. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useLearning, useRefresh } from "../api/queries";
import { Failure } from "../shell/Notice";
import { count, moment } from "../shell/wording";

export function Versions({ projectId, isManager }: { projectId: number; isManager: boolean }) {
  const latest = useLearning(projectId).data?.latest?.number;
  const { data, error } = useQuery({
    queryKey: [projectId, "versions", latest],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/learning/versions/", inProject(projectId))),
    placeholderData: keepPreviousData,
  });
  const choose = useMutation({
    mutationFn: ({ number, pinned }: { number: number; pinned: boolean }) =>
      answer(
        client.POST("/api/v1/projects/{project_id}/learning/versions/{number}/use/", {
          params: { path: { project_id: projectId, number } },
          body: { pinned },
        }),
      ),
    onSettled: useRefresh(projectId),
  });
  return (
    <section className="card stack" aria-label="Versions">
      <h2>Versions</h2>
      {data?.length === 0 && <p className="quiet">Each training adds a version here.</p>}
      <Failure error={error ?? choose.error} />
      <ul className="places">
        {data?.map(({ number, is_current, is_pinned, is_pruned, scores, ...version }) => (
          <li key={number} className="spread unbroken" aria-label={`Version ${number}`}>
            <div>
              <p className="wrap">
                <strong>Version {number}</strong>
                {version.system !== "transition" && <span className="badge">{version.system}</span>}
                {scores && (
                  <span>
                    F1 {scores.all.f1.toFixed(1)}{" "}
                    <span className="quiet small">
                      on {count(scores.all.gold, "holdout mention")}
                    </span>
                  </span>
                )}
                {!version.was_promoted && !is_current && (
                  <span className="badge">not promoted</span>
                )}
                {is_current && (
                  <span className="badge accepted">{is_pinned ? "in use, pinned" : "in use"}</span>
                )}
              </p>
              <p className="quiet small">
                {moment(version.created_at)}, {madeOf(version)}. {version.verdict}
                {is_pruned && " Its files have been removed."}
              </p>
            </div>
            {isManager && !is_pruned && (
              <div className="version-actions small">
                <a
                  className="button"
                  download
                  href={`/api/v1/projects/${projectId}/learning/versions/${number}/file/`}
                  title="As one file, for another project to start from"
                >
                  Export
                </a>
                <button
                  disabled={choose.isPending}
                  title={is_current && !is_pinned ? "No training will replace it" : undefined}
                  onClick={() => choose.mutate({ number, pinned: is_current && !is_pinned })}
                >
                  {is_current ? (is_pinned ? "Unpin" : "Pin") : "Use"}
                </button>
              </div>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

type Made = Pick<
  Schema["ModelVersion"],
  "imported_from" | "continued_from" | "training_documents" | "mentions" | "words"
>;

function madeOf({ imported_from, continued_from, training_documents, mentions, words }: Made) {
  if (imported_from) return `imported from ${imported_from}`;
  const data = `${count(training_documents, "document")} (${count(words, "word")}, ${count(mentions, "mention")})`;
  return `${continued_from ? `continued from version ${continued_from}` : "trained afresh"} on ${data}`;
}
