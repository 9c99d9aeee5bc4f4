/** A button for each value of the attributes of a mention, or of a further event of it. */
import { toggleValue, valueOf } from "../details";
import { allowedFor } from "../scheme";
import type { Item, State } from "../state";
import type { Run } from "../view/props";

interface Props {
  state: State;
  item: Item;
  /** Undefined for the mention itself, which stands for its first event too. */
  event?: string;
  run: Run;
}

const MOST_BUTTONS = 8;

/** Those of its label, and those that it has although its label does not take them. */
function offered({ state, item, event }: Props) {
  const types = allowedFor(state.scheme, item.label).attributes;
  const found = new Map(
    types.map((x) => [x.name, x.options.map(({ value, key }) => ({ value, key }))]),
  );
  for (const { kind, name, value, event: its } of item.details) {
    const options = found.get(name) ?? [];
    if (kind === "attribute" && its === event && !options.some((x) => x.value === value))
      found.set(name, [...options, { value, key: "" }]);
  }
  return [...found];
}

export function Attributes(props: Props) {
  const { state, item, event, run } = props;
  const all = offered(props);
  const isFlag = (options: { value: string }[]) => options.every(({ value }) => !value);
  const current = (name: string) =>
    item.mention
      ? valueOf(item, name, event)
      : (state.scheme.attributes.find((x) => x.name === name)?.default ?? undefined);
  const suggested = (name: string) =>
    event
      ? undefined
      : item.suggested.find((x) => x.kind === "attribute" && x.name === name)?.value;
  const button = (name: string, { value, key }: { value: string; key: string }) => (
    <button
      key={`${name} ${value}`}
      className={suggested(name) === value ? "suggested" : undefined}
      aria-pressed={suggested(name) === undefined && current(name) === value}
      aria-keyshortcuts={key && !event ? `Shift+${key}` : undefined}
      onClick={() => run(toggleValue(name, value, event))}
    >
      {value || name}
      {key && !event && <kbd aria-hidden>⇧{key}</kbd>}
    </button>
  );
  const flags = all.filter(([, options]) => isFlag(options));
  return (
    <>
      {flags.length > 0 && (
        <div className="values small" role="group" aria-label="Flags">
          {flags.flatMap(([name, options]) => options.map((option) => button(name, option)))}
        </div>
      )}
      {all
        .filter(([, options]) => !isFlag(options))
        .map(([name, options]) => (
          <div key={name} className="values small" role="group" aria-label={name}>
            <span className="quiet">{name}</span>
            {options.length <= MOST_BUTTONS ? (
              options.map((option) => button(name, option))
            ) : (
              <select
                aria-label={name}
                value={current(name) ?? ""}
                onChange={({ target }) =>
                  run(toggleValue(name, target.value || (current(name) ?? ""), event))
                }
              >
                <option value="">none</option>
                {options.flatMap(({ value }) =>
                  value ? <option key={value}>{value}</option> : [],
                )}
              </select>
            )}
          </div>
        ))}
    </>
  );
}
