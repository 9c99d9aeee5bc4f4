/** Your projects, and the form for a new one. */
import { Link } from "wouter";
import { useMe } from "../api/queries";
import { LabelChip } from "../shell/LabelChip";
import { Page, Unavailable } from "../shell/Page";
import { Completion } from "./Completion";
import { NewProject } from "./NewProject";
import { useProjects } from "./useProjects";

export function ProjectsPage() {
  const projects = useProjects();
  const isAdministrator = useMe().data?.is_administrator;
  if (projects.error && !projects.data) return <Unavailable error={projects.error} />;
  return (
    <Page>
      <main className="page">
        <h1>Projects</h1>
        <div className="columns">
          <div className="stack">
            {projects.data?.map((project) => (
              <Link key={project.id} href={`/projects/${project.id}`} className="card stack tight">
                <h2>{project.name}</h2>
                <div className="wrap">
                  {project.labels.slice(0, 12).map(({ name, colour }) => (
                    <LabelChip key={name} name={name} colour={colour} />
                  ))}
                </div>
                <Completion counts={project.documents} />
              </Link>
            ))}
            {projects.data?.length === 0 && (
              <p className="card quiet">
                {isAdministrator
                  ? "You are in no project yet. Create one, then add documents."
                  : "You are in no project yet. A project’s manager can add you by your username."}
              </p>
            )}
          </div>
          {isAdministrator && <NewProject projects={projects.data ?? []} />}
        </div>
      </main>
    </Page>
  );
}
