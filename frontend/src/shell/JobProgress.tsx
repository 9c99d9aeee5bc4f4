/** A job that is under way. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, type Schema } from "../api/client";
import { useProject, useRefresh } from "../api/queries";
import { may } from "../projects/roles";
import { Failure, Notice } from "./Notice";
import { amountDone } from "./progress";

interface Props {
  projectId: number;
  job: Schema["Job"];
  title: string;
}

const REVIEWERS_JOBS = ["second_look", "forecast"];

export function JobProgress({ projectId, job, title }: Props) {
  const cancel = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/jobs/{job_id}/cancel/", {
          params: { path: { project_id: projectId, job_id: job.id } },
        }),
      ),
    onSuccess: useRefresh(projectId),
  });
  const project = useProject(projectId).data;
  const mayCancel =
    project && may(project, REVIEWERS_JOBS.includes(job.kind) ? "reviewer" : "manager");
  return (
    <JobBar
      job={job}
      title={title}
      error={cancel.error}
      onCancel={mayCancel ? () => cancel.mutate() : undefined}
    />
  );
}

type BarProps = Omit<Props, "projectId"> & { error: Error | null; onCancel?: () => void };

export function JobBar({ job, title, error, onCancel }: BarProps) {
  return (
    <div className="stack tight">
      {job.waiting_for_worker ? (
        <Notice tone="warning">{title} is waiting: no worker is running.</Notice>
      ) : (
        <progress aria-label={title} max={job.total || 1} value={amountDone(job) || undefined} />
      )}
      <div className="spread small quiet">
        <span>
          {job.waiting_for_worker
            ? ""
            : job.message || `${title} starts as soon as a worker is free`}
        </span>
        {onCancel && (
          <button className="plain" disabled={job.cancel_requested} onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
      <Failure error={error} />
    </div>
  );
}
