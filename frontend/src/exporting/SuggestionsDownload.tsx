/** Downloading the suggestions, once the current version has read every open document. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject } from "../api/client";
import { isActive, useLearning, useRefresh } from "../api/queries";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

export function SuggestionsDownload({ projectId, href }: { projectId: number; href: string }) {
  const { data: learning } = useLearning(projectId);
  const prepare = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/export/preparation/", inProject(projectId)),
      ),
    onSettled: useRefresh(projectId),
  });
  if (!learning) return <button disabled>Download</button>;
  const { preannotation: job, outdated_documents: outdated, current } = learning;
  if (!outdated) {
    return (
      <>
        {!current && (
          <p className="small">
            There is no model yet, so the only suggestions are accepted phrases and any
            terminology’s terms.
          </p>
        )}
        <a className="button" href={href} download>
          Download
        </a>
      </>
    );
  }
  return (
    <>
      <p className="small">
        Version {current?.number} has yet to read {count(outdated, "document")} for this export.
      </p>
      {isActive(job) && learning.waiting_documents >= outdated ? (
        <JobProgress projectId={projectId} job={job} title="Making suggestions" />
      ) : (
        <button disabled={prepare.isPending} onClick={() => prepare.mutate()}>
          Make their suggestions
        </button>
      )}
      {job?.error && <Notice tone="error">{job.error}</Notice>}
      <Failure error={prepare.error} />
      <p className="quiet small">
        Or{" "}
        <a href={`${href}&anyway=true`} download>
          download as they are
        </a>
        : those documents have an earlier version’s suggestions, or none from a model.
      </p>
    </>
  );
}
