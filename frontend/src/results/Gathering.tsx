/** Counting the suggestions too, which a worker first has to gather. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive, useRefresh } from "../api/queries";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count, moment } from "../shell/wording";

interface Props {
  projectId: number;
  table?: Schema["ResultTable"];
  isWanted: boolean;
  onWanted: (isWanted: boolean) => void;
}

export function Gathering({ projectId, table, isWanted, onWanted }: Props) {
  const start = useMutation({
    mutationFn: (anew: boolean) =>
      answer(
        client.POST("/api/v1/projects/{project_id}/results/gathering/", {
          ...inProject(projectId),
          body: { anew },
        }),
      ),
  });
  const started = start.data ?? (isActive(table?.gathering) ? table.gathering : undefined);
  const { data: job = started } = useQuery({
    queryKey: ["gathering", started?.id],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/jobs/{job_id}/", {
          params: { path: { project_id: projectId, job_id: started?.id ?? 0 } },
        }),
      ),
    enabled: Boolean(started),
    refetchInterval: ({ state }) => isActive(state.data ?? started) && 700,
  });
  const [refresh, ended] = [useRefresh(projectId), job && !isActive(job) && job.id];
  useEffect(() => {
    if (ended) void refresh();
  }, [ended, refresh]);
  const isLacking = isWanted && table !== undefined && table.gathered < table.unread;
  const { mutate, isIdle } = start;
  useEffect(() => {
    if (isLacking && isIdle) mutate(false);
  }, [isLacking, isIdle, mutate]);
  return (
    <div className="stack tight small">
      <label className="check">
        <input type="checkbox" checked={isWanted} onChange={() => onWanted(!isWanted)} />
        Also count what is suggested in the documents that nobody has begun, marked apart
      </label>
      {isWanted && isActive(job) && (
        <JobProgress projectId={projectId} job={job} title="Gathering the suggestions" />
      )}
      {isWanted && table && !isActive(job) && (
        <p className={isLacking ? "notice warning" : "quiet"}>
          Suggestions are counted for {table.gathered.toLocaleString("en")} of{" "}
          {count(table.unread, "unread document")}
          {table.gathered_at && `, as they were on ${moment(table.gathered_at)}`}.{" "}
          {table.unread > 0 && (
            <button className="plain" onClick={() => mutate(true)}>
              Gather them again
            </button>
          )}
        </p>
      )}
      {isWanted && job?.error && <Notice tone="error">{job.error}</Notice>}
      <Failure error={start.error} />
    </div>
  );
}
