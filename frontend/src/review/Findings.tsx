/** What one person has where people differ: mentions, equivalences, or a field's value. */
import type { Schema } from "../api/client";
import { LabelChip } from "../shell/LabelChip";

interface Props {
  project: Schema["Project"];
  difference: Schema["Difference"];
  side: number;
}

export function Findings({ project, difference, side }: Props) {
  const [findings, values] = [difference.sides[side] ?? [], difference.values[side] ?? []];
  if (!findings.length && !values.length) return <span className="quiet">nothing</span>;
  return (
    <>
      {values.map((value, at) => (
        <span key={at} className="marked">
          {value}
        </span>
      ))}
      {findings.map(({ label, words, details, differing }, at) => (
        <span key={at} className="marked">
          {words}{" "}
          <LabelChip
            name={label}
            colour={project.labels.find(({ name }) => name === label)?.colour}
          />{" "}
          <span className="quiet">{details.filter((x) => !differing.includes(x)).join(" · ")}</span>
          {differing.map((detail) => (
            <strong key={detail}>{detail}</strong>
          ))}
        </span>
      ))}
    </>
  );
}

/** Mentions speak for themselves, and need none. */
export function Subject({ difference: { about, subject } }: Pick<Props, "difference">) {
  if (about === "mentions") return null;
  return (
    <p className="small breakable">
      <span className="quiet">The {about} </span>
      <strong>{subject}</strong>
    </p>
  );
}
