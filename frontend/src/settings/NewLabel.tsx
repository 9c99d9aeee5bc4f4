/** The form that adds labels. */
import { answer, client, inProject } from "../api/client";
import { AddForm, splitNames } from "./AddForm";

export function NewLabel({ projectId }: { projectId: number }) {
  const send = (typed: string) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/labels/", {
        ...inProject(projectId),
        body: { labels: splitNames(typed) },
      }),
    );
  return <AddForm projectId={projectId} title="New label" send={send} />;
}
