/** Which open documents have the current version's suggestions, and what is being read. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive, useRefresh } from "../api/queries";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

interface Props {
  projectId: number;
  learning: Schema["Learning"];
  isManager: boolean;
}

export function SuggestionProgress({ projectId, learning, isManager }: Props) {
  const { preannotation: job, current } = learning;
  const { waiting_documents: waiting, outdated_documents: outdated } = learning;
  const ask = useMutation({
    mutationFn: (onlyNext: boolean) =>
      answer(
        client.POST("/api/v1/projects/{project_id}/learning/preannotate/", {
          ...inProject(projectId),
          body: { only_next: onlyNext },
        }),
      ),
    onSettled: useRefresh(projectId),
  });
  const button = (title: string, onlyNext: boolean) =>
    isManager && (
      <button className="plain" disabled={ask.isPending} onClick={() => ask.mutate(onlyNext)}>
        {title}
      </button>
    );
  if (!waiting && !outdated) {
    return <p className="small">✓ Open documents have version {current?.number}’s suggestions.</p>;
  }
  if (!waiting) {
    return (
      <>
        <p className="small">
          ✓ The documents that come next have version {current?.number}’s suggestions.{" "}
          <span className="quiet">
            {count(outdated, "other document")} will get them when opened, exported or counted.
          </span>{" "}
          {button("Make them now", false)}
        </p>
        <Failure error={ask.error} />
      </>
    );
  }
  const summary = `Suggestions are waiting for ${count(waiting, "document")}`;
  if (!learning.has_worker && job?.state !== "running") {
    return (
      <Notice tone="warning">{summary}: no worker is running. You can edit and export.</Notice>
    );
  }
  if (isActive(job))
    return <JobProgress projectId={projectId} job={job} title="Making suggestions" />;
  return (
    <Notice tone={job?.error ? "error" : undefined}>
      {summary}. {ask.error?.message ?? job?.error} {button("Make them now", false)}{" "}
      {isManager && outdated > waiting && (
        <>
          (for all {outdated.toLocaleString("en")}) {button("Only those that wait", true)}
        </>
      )}
    </Notice>
  );
}
