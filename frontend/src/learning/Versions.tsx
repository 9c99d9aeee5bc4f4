/** Each model version's data and verdict, with the buttons that roll back and pin. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useLearning, useProject, useRefresh } from "../api/queries";
import { Failure, Notice } from "../shell/Notice";
import { count, moment } from "../shell/wording";
import { scoreInWords } from "./scores";
import { type System, SYSTEMS } from "./systems";

export function Versions({ projectId, isManager }: { projectId: number; isManager: boolean }) {
  const latest = useLearning(projectId).data?.latest?.number;
  const { data, error } = useQuery({
    queryKey: [projectId, "versions", latest],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/learning/versions/", inProject(projectId))),
    placeholderData: keepPreviousData,
  });
  const isIdentifying = useProject(projectId).data?.labels.some((x) => x.is_identifying);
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
      {isManager && !!data?.length && (
        <Notice tone={isIdentifying ? "warning" : undefined}>
          An exported model holds the phrases that were coded, and may retain other words of the
          documents, open ones too.
          {isIdentifying &&
            " That includes what was marked as identifying, so share it only where the documents themselves may go."}
        </Notice>
      )}
      <Failure error={error ?? choose.error} />
      <ul className="places">
        {data?.map(({ number, is_current, is_pinned, is_pruned, scores, ...version }) => (
          <li key={number} className="spread unbroken" aria-label={`Version ${number}`}>
            <div>
              <p className="wrap">
                <strong>Version {number}</strong>
                {version.system !== "transition" && (
                  <span className="badge">{SYSTEMS[version.system as System][0]}</span>
                )}
                {scores && (
                  <span>
                    Score: {scoreInWords(scores.all.f1, scores.all.gold, version.holdout_documents)}{" "}
                    <span className="quiet small">
                      ({count(version.holdout_documents, "test document")})
                    </span>
                  </span>
                )}
                {!version.was_promoted && !is_current && <span className="badge">not used</span>}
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
                  title="As one file, for a pipeline or another project"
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
