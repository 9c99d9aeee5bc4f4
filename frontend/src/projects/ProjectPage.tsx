/** A project's home: the whole loop on one page. */
import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { nextAddress, useProject } from "../api/queries";
import { ModelCard } from "../learning/ModelCard";
import { AddDocuments } from "../loading/AddDocuments";
import { Failure } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { Completion } from "./Completion";
import { DocumentList } from "./DocumentList";
import { ExportCard } from "./ExportCard";
import { LabelsCard } from "./LabelsCard";

export function ProjectPage({ projectId }: { projectId: number }) {
  const { data: project, error } = useProject(projectId);
  const [, navigate] = useLocation();
  const annotate = useMutation({
    mutationFn: () => nextAddress(projectId),
    onSuccess: (address) => navigate(address),
  });
  if (!project) return error ? <Unavailable error={error} /> : <Page />;
  const { open, accepted, skipped } = project.documents;
  const hasDocuments = open + accepted + skipped > 0;
  return (
    <Page trail={[{ title: project.name }]}>
      <main className="page">
        <div className="columns heading">
          <div className="stack tight">
            <h1>{project.name}</h1>
            {project.is_demo && (
              <p className="quiet">Invented posts and notes, with model-labelled mentions.</p>
            )}
            <Completion counts={project.documents} />
          </div>
          {open > 0 && (
            <button className="primary large" onClick={() => annotate.mutate()}>
              Annotate
            </button>
          )}
          {!open && hasDocuments && <p className="finished">No document is left open.</p>}
        </div>
        <Failure error={annotate.error ?? error} />
        <div className="columns">
          <div className="stack">
            <AddDocuments projectId={projectId} roomy={!hasDocuments} />
            {hasDocuments && <DocumentList projectId={projectId} />}
          </div>
          <div className="stack">
            <ModelCard project={project} />
            <ExportCard project={project} />
            <LabelsCard project={project} />
          </div>
        </div>
      </main>
    </Page>
  );
}
