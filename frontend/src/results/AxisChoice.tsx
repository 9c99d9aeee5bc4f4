/** Choosing what tells a table's rows apart, or its columns. */
import type { Schema } from "../api/client";
import { useMetadata } from "../api/queries";
import { linkTypesIn, useUsedTerminologies } from "../projects/choices";
import { BranchChoice } from "../terminology/BranchChoice";
import { type Axis, conceptAxis } from "./question";

interface Props {
  project: Schema["Project"];
  title: string;
  /** The id of the one that is counted. */
  label?: number;
  axis?: Axis;
  isOptional?: boolean;
  onChange: (axis?: Axis) => void;
}

const MEDDRA = {
  "": "As coded (LLT)",
  PT: "Preferred term (PT)",
  HLT: "High level term (HLT)",
  HLGT: "High level group term (HLGT)",
  SOC: "Body system (primary SOC)",
};
const STEPS = Array.from({ length: 8 }, (_, at) => at + 1);

const keyOf = ({ kind, name = "", relation = "", role = "" }: Axis) =>
  JSON.stringify([kind, name, relation, role]);

export function AxisChoice({ project, title, label, axis, isOptional, onChange }: Props) {
  const terminologies = useUsedTerminologies(project);
  const metadata = useMetadata(project.id).data ?? [];
  const ofMentions = (own?: number): [string, Axis][] => [
    ...terminologies.map(({ name }): [string, Axis] => [
      `${name} concept`,
      conceptAxis(project, name, own),
    ]),
    ["Words", { kind: "words" }],
  ];
  const named = (kind: Axis["kind"], names: string[]) =>
    names.map((name): [string, Axis] => [name, { kind, name }]);
  const groups: [string, [string, Axis][]][] = [
    ["The mention", [...ofMentions(label), ["Label", { kind: "label" }]]],
    [
      "Its attributes",
      named(
        "attribute",
        project.attributes.map(({ name }) => name),
      ),
    ],
    ...linkTypesIn(project).map(({ id, name }): [string, [string, Axis][]] => [
      `What it is linked to by ${name}`,
      ofMentions().map(([said, own]) => [
        `${name}: ${said.replace("Words", "words")}`,
        { ...own, [id ? "relation" : "role"]: name },
      ]),
    ]),
    [
      "The document’s fields",
      named(
        "field",
        project.document_fields.map(({ name }) => name),
      ),
    ],
    [
      "The document’s metadata",
      named(
        "metadata",
        metadata.map(({ key }) => key),
      ),
    ],
  ];
  const choices = new Map(groups.flatMap(([, some]) => some.map(([, x]) => [keyOf(x), x])));
  const terminology =
    axis?.kind === "concept" ? terminologies.find((x) => x.name === axis.name)?.loaded : undefined;
  const levels =
    terminology?.kind === "MedDRA"
      ? Object.entries(MEDDRA)
      : [["", "As coded"], ...STEPS.map((n) => [String(n), `Grouped at level ${n} from the top`])];
  return (
    <div className="stack tight" role="group" aria-label={title}>
      <label>
        {title}
        <select
          value={axis ? keyOf(axis) : ""}
          onChange={({ target }) => onChange(choices.get(target.value))}
        >
          {isOptional && <option value="">None</option>}
          {groups
            .filter(([, some]) => some.length)
            .map(([heading, some]) => (
              <optgroup key={heading} label={heading}>
                {some.map(([said, one]) => (
                  <option key={keyOf(one)} value={keyOf(one)}>
                    {said}
                  </option>
                ))}
              </optgroup>
            ))}
        </select>
      </label>
      {axis && terminology && (
        <select
          aria-label="Level"
          value={axis.level ?? ""}
          onChange={({ target }) => onChange({ ...axis, level: target.value })}
        >
          {levels.map(([level, said]) => (
            <option key={level} value={level}>
              {said}
            </option>
          ))}
        </select>
      )}
      {axis && terminology && Number(axis.level) > 0 && (
        <BranchChoice
          terminology={terminology}
          branch={axis.top ?? ""}
          onChange={(top) => onChange({ ...axis, top })}
        />
      )}
      {(axis?.relation || axis?.role) && (
        <select
          aria-label="Label at the other end"
          value={axis.linked_label ?? ""}
          onChange={({ target }) =>
            onChange({ ...axis, linked_label: Number(target.value) || undefined })
          }
        >
          <option value="">Linked to any label</option>
          {project.labels.map(({ id, name }) => (
            <option key={id} value={id}>
              Linked to {name}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
