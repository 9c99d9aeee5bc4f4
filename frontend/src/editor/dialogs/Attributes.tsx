/** The controls for the attributes of a mention, or of a further event that it triggers. */
import type { Schema } from "../../api/client";
import { setDetail } from "../details";
import type { Item, State } from "../state";
import type { Run } from "../view/props";

interface Props {
  project: Schema["Project"];
  state: State;
  item: Item;
  /** Undefined for the mention itself, which stands for its first event too. */
  event: string | undefined;
  hasFocus: boolean;
  run: Run;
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

export function Attributes({ project, state, item, event, hasFocus, run }: Props) {
  const set = (name: string, value: string | null) =>
    run(setDetail({ kind: "attribute", name, ...(event && { event }) }, value));
  const said = item.details.filter((x) => x.kind === "attribute" && x.event === event);
  return (
    <div
      className="wrap attributes"
      role="group"
      aria-label={event ? `Event ${event}` : "Attributes"}
    >
      {item.details.some((x) => x.event) && (
        <strong className="small">
          {event ? `Its further event, ${event}` : "Its first event"}
        </strong>
      )}
      {[...attributesFor(project, item, state)].map(([name, values], at) => {
        const own = said.find((x) => x.name === name);
        const first = (at === 0 && hasFocus) || undefined;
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
  );
}
