/** The focused mention's attributes, note, question and relations. Each change applies at once. */
import type { Schema } from "../../api/client";
import { Dialog } from "../../shell/Dialog";
import { setDetail } from "../details";
import { inWords } from "../fragments";
import { questionOf } from "../items";
import type { Item, State } from "../state";
import type { Run } from "../view/props";
import { Relations } from "./Relations";
import { SavingField } from "./SavingField";

interface Props {
  project: Schema["Project"];
  state: State;
  item: Item;
  /** It opens at the question. */
  asks: boolean;
  run: Run;
  onClose: () => void;
}

/** Those that the project has for its label, and those that the document uses, declared or not. */
function attributesFor(
  { attributes }: Schema["Project"],
  item: Item,
  { work }: State,
): Map<string, string[]> {
  const offered = new Map(
    attributes
      .filter(({ applies_to }) => applies_to.some((x) => x === item.label || x.startsWith("<")))
      .map(({ name, values }) => [name, values]),
  );
  for (const { kind, mention, name, value } of work.details.values()) {
    const isForOthers = !offered.has(name) && attributes.some((x) => x.name === name);
    if (kind !== "attribute" || (isForOthers && mention !== item.key)) continue;
    offered.set(name, value ? [...new Set([...(offered.get(name) ?? []), value])] : []);
  }
  return offered;
}

export function DetailsDialog({ project, state, item, asks, run, onClose }: Props) {
  const notes = item.details.filter(({ kind }) => kind === "note");
  const set = (name: string, value: string | null) =>
    run(setDetail({ kind: "attribute", name }, value));
  return (
    <Dialog title={`${inWords(state.text, item.fragments)} · ${item.label}`} onClose={onClose}>
      {!item.mention && (
        <p className="quiet small">Anything that you set here accepts the suggestion.</p>
      )}
      <div className="wrap attributes">
        {[...attributesFor(project, item, state)].map(([name, values], at) => {
          const own = item.details.find((x) => x.kind === "attribute" && x.name === name);
          const first = (at === 0 && !asks) || undefined;
          return (
            <label key={name} className="check">
              {values.length > 0 && name}
              {values.length ? (
                <select
                  data-first={first}
                  value={own?.value ?? ""}
                  onChange={({ target }) => set(name, target.value || null)}
                >
                  <option value="">none</option>
                  {values.map((value) => (
                    <option key={value}>{value}</option>
                  ))}
                </select>
              ) : (
                <input
                  data-first={first}
                  type="checkbox"
                  checked={Boolean(own)}
                  onChange={({ target }) => set(name, target.checked ? "" : null)}
                />
              )}
              {!values.length && name}
            </label>
          );
        })}
      </div>
      {[...new Set(["AnnotatorNotes", ...notes.map(({ name }) => name)])].map((name, at) => (
        <SavingField
          key={name}
          label={at ? name : "Note"}
          saved={notes.find((note) => note.name === name)?.value ?? ""}
          onSave={(text) => run(setDetail({ kind: "note", name }, text || null))}
          onEnter={onClose}
        />
      ))}
      <SavingField
        label="Question"
        placeholder="Flags the mention, until it is cleared"
        isFirst={asks}
        saved={questionOf(item) ?? ""}
        onSave={(text) => run(setDetail({ kind: "question", name: "" }, text || null))}
        onEnter={onClose}
      />
      <Relations declared={project.relations} state={state} item={item} run={run} />
    </Dialog>
  );
}
