/** A project's labels with their keys. */
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { NewLabel } from "../settings/NewLabel";
import { LabelChip } from "../shell/LabelChip";
import { may } from "./roles";

export function LabelsCard({ project }: { project: Schema["Project"] }) {
  const isManager = may(project, "manager");
  return (
    <section className="card stack" aria-label="Labels">
      <div className="spread">
        <h2>Labels</h2>
        {isManager && (
          <Link href={`/projects/${project.id}/settings`} className="small">
            Change the scheme
          </Link>
        )}
      </div>
      {isManager && project.labels.length === 0 && (
        <p className="quiet small">Add one before you annotate.</p>
      )}
      <div className="wrap">
        {project.labels.map(({ name, colour, key }) => (
          <span key={name} className="keyed">
            {key && <kbd>{key}</kbd>}
            <LabelChip name={name} colour={colour} />
          </span>
        ))}
      </div>
      {isManager && <NewLabel projectId={project.id} />}
    </section>
  );
}
