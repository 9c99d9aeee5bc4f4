/** A project's labels with their keys. */
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { NewLabel } from "../settings/NewLabel";
import { LabelChip } from "../shell/LabelChip";

export function LabelsCard({ project }: { project: Schema["Project"] }) {
  return (
    <section className="card stack" aria-label="Labels">
      <div className="spread">
        <h2>Labels</h2>
        <Link href={`/projects/${project.id}/settings`} className="small">
          Rename or merge
        </Link>
      </div>
      {project.labels.length === 0 && <p className="quiet small">Add one before you annotate.</p>}
      <div className="wrap">
        {project.labels.map(({ name, colour, key }) => (
          <span key={name} className="keyed">
            {key && <kbd>{key}</kbd>}
            <LabelChip name={name} colour={colour} />
          </span>
        ))}
      </div>
      <NewLabel projectId={project.id} />
    </section>
  );
}
