/** How far the embedding of the labels' terminologies has come, or why it stopped. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive, useLearning, useRefresh } from "../api/queries";
import { may } from "../projects/roles";
import { JobProgress } from "../shell/JobProgress";
import { Notice } from "../shell/Notice";

/** The terminologies whose terms are suggested as mentions, for a sentence. */
export function terminologiesSuggested({ labels }: Schema["Project"]): string {
  const finders = labels.flatMap(({ bindings }) => bindings.filter((x) => x.finds_mentions));
  return [...new Set(finders.map(({ terminology }) => terminology.name))].join(" and ");
}

export function TermIndexing({ project }: { project: Schema["Project"] }) {
  const job = useLearning(project.id).data?.index_terms;
  const resume = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/learning/preannotate/", {
          ...inProject(project.id),
          body: { only_next: true },
        }),
      ),
    onSettled: useRefresh(project.id),
  });
  if (!job || job.state === "succeeded" || !project.labels.some((x) => x.bindings.length))
    return null;
  if (isActive(job))
    return <JobProgress projectId={project.id} job={job} title="Preparing the terms" />;
  return (
    <Notice tone="warning">
      Codes are ranked by spelling alone: preparing the terms was stopped. {job.error}{" "}
      {may(project, "manager") && (
        <button className="plain" onClick={() => resume.mutate()}>
          Go on
        </button>
      )}
    </Notice>
  );
}
