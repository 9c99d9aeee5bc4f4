/** Renaming, merging and deleting the whole project. */
import { answer, client, inProject, type Schema } from "../api/client";
import { useMe } from "../api/queries";
import { DeleteProject } from "./DeleteProject";
import { MergeProject } from "./MergeProject";
import { Rename } from "./Rename";

export function ProjectSettings({ project }: { project: Schema["Project"] }) {
  const rename = (name: string) =>
    answer(
      client.PATCH("/api/v1/projects/{project_id}/", { ...inProject(project.id), body: { name } }),
    );
  return (
    <section className="card stack" aria-label="The whole project">
      <h2>The whole project</h2>
      {useMe().data?.is_administrator && (
        <Rename projectId={project.id} of="the project" name={project.name} send={rename} />
      )}
      <div className="wrap">
        <MergeProject project={project} />
        <DeleteProject project={project} />
      </div>
    </section>
  );
}
