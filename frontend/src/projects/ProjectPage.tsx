/** A project's home: its documents, and where more are added. */
import { ModelCard } from "../learning/ModelCard";
import { AddDocuments } from "../loading/AddDocuments";
import { DocumentList } from "./DocumentList";
import { LabelsCard } from "./LabelsCard";
import { ProjectFrame } from "./ProjectFrame";
import { may } from "./roles";

export function ProjectPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="List">
      {(project) => {
        const hasDocuments = Object.values(project.documents).some(Boolean);
        return (
          <>
            {may(project, "manager") && (
              <AddDocuments projectId={projectId} roomy={!hasDocuments} />
            )}
            <div className="halves">
              <LabelsCard project={project} />
              <ModelCard project={project} brief />
            </div>
            {hasDocuments && <DocumentList project={project} />}
          </>
        );
      }}
    </ProjectFrame>
  );
}
