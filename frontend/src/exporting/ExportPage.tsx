/** Taking the work out: whole, redacted, or as a model. */
import { Link } from "wouter";
import { ProjectFrame } from "../projects/ProjectFrame";
import { may } from "../projects/roles";
import { ExportCard } from "./ExportCard";
import { RedactionCard } from "./RedactionCard";

export function ExportPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Export">
      {(project) => (
        <div className="halves">
          <div className="stack">
            <ExportCard project={project} />
            {may(project, "manager") && (
              <section className="card stack tight" aria-label="For a pipeline">
                <h2>A model for your own pipeline</h2>
                <p className="quiet small">
                  <Link href={`/projects/${projectId}/learning`}>
                    Export a version of the model
                  </Link>
                  . On any machine with Suture, it then finds mentions, attributes, links and codes
                  in new files:
                </p>
                <code className="small">suture predict MODEL notes.xlsx --out findings.xlsx</code>
              </section>
            )}
          </div>
          {may(project, "reviewer") && <RedactionCard project={project} />}
        </div>
      )}
    </ProjectFrame>
  );
}
