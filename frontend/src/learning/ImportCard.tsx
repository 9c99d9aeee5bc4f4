/** Starting from another project's model, or from a model file. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { answer, client, inProject } from "../api/client";
import { isActive, useLearning, useRefresh } from "../api/queries";
import { upload } from "../loading/upload";
import { may } from "../projects/roles";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";

export function ImportCard({ projectId }: { projectId: number }) {
  const { import_model: job, latest } = useLearning(projectId).data ?? {};
  const { data: projects } = useQuery({
    queryKey: [projectId, "lenders"],
    queryFn: () => answer(client.GET("/api/v1/projects/")),
  });
  const others = projects?.filter((x) => x.id !== projectId && may(x, "manager")) ?? [];
  const [other, setOther] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const refresh = useRefresh(projectId);
  const start = useMutation({
    mutationFn: async (source: File | number) => {
      const body =
        typeof source === "number"
          ? { project: source }
          : { upload: (await upload(projectId, [{ file: source, path: source.name }])).upload_id };
      const path = "/api/v1/projects/{project_id}/learning/import/";
      return answer(client.POST(path, { ...inProject(projectId), body }));
    },
    onSettled: refresh,
  });
  // Only an import that was started here has its end told.
  const ended = job?.id === start.data?.id ? job?.state : undefined;
  useEffect(() => {
    if (ended === "succeeded") void refresh(); // it may have brought labels
  }, [ended, refresh]);
  const isBusy = start.isPending || isActive(job);
  return (
    <section className="card stack" aria-label="Start from another model">
      <h2>Start from another model</h2>
      <p className="quiet small">
        Unless it does worse than the current one, it suggests at once, its labels are added to this
        project, and later trainings build on it.
      </p>
      {others.length > 0 && (
        <div className="inline">
          <select aria-label="Project" value={other} onChange={(e) => setOther(e.target.value)}>
            <option value="">Choose a project</option>
            {others.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <button disabled={!other || isBusy} onClick={() => start.mutate(Number(other))}>
            Take its model
          </button>
        </div>
      )}
      <button disabled={isBusy} onClick={() => picker.current?.click()}>
        {start.isPending ? "Sending…" : "Import a model file"}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) start.mutate(target.files[0]);
          target.value = "";
        }}
      />
      <Failure error={start.error} />
      {isActive(job) && <JobProgress projectId={projectId} job={job} title="The import" />}
      {job?.state === "failed" && !start.error && <Notice tone="error">{job.error}</Notice>}
      {ended === "succeeded" && (
        <Notice>
          It is version {latest?.number}, and is {latest?.is_current ? "now" : "not"} in use.{" "}
          {latest?.verdict}
        </Notice>
      )}
    </section>
  );
}
