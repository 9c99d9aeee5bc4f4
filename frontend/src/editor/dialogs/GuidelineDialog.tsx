/** The project's guideline. */
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Dialog } from "../../shell/Dialog";

interface Props {
  project: Schema["Project"];
  onClose: () => void;
}

export function GuidelineDialog({ project, onClose }: Props) {
  const { guideline, id } = project;
  return (
    <Dialog title="Guideline" onClose={onClose}>
      <p className={guideline ? "guideline" : "quiet"}>
        {guideline || "This project has no guideline yet. One helps everyone to mark alike."}
      </p>
      <Link href={`/projects/${id}/settings`} className="small">
        {guideline ? "Edit it" : "Write one"} in the settings
      </Link>
    </Dialog>
  );
}
