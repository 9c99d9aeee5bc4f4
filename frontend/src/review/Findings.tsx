/** What one person has at a place where people differ. */
import type { Schema } from "../api/client";
import { LabelChip } from "../shell/LabelChip";

export function Findings({
  project,
  findings,
}: {
  project: Schema["Project"];
  findings: Schema["Finding"][];
}) {
  if (!findings.length) return <span className="quiet">nothing</span>;
  return findings.map(({ label, words, details }, at) => (
    <span key={at} className="marked">
      {words}{" "}
      <LabelChip name={label} colour={project.labels.find(({ name }) => name === label)?.colour} />{" "}
      <span className="quiet">{details.join(" · ")}</span>
    </span>
  ));
}
