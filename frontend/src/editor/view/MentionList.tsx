/** Every mention in plain words, with buttons for the focused one. */
import { useEffect, useRef } from "react";
import { LabelChip, tinted } from "../../shell/LabelChip";
import { count } from "../../shell/wording";
import { accept, reject, relabel } from "../commands";
import { focusOn, toggleExtending } from "../focus";
import { inWords } from "../fragments";
import { merge, split, splitsOf } from "../rereading";
import { isDoubtful, type Item } from "../state";
import type { ViewProps } from "./props";
import { Readings } from "./Readings";

export function MentionList(props: ViewProps & { links: Record<string, string[]> }) {
  const { state, items, colours, hovered, onHover, run } = props;
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    // Only the list scrolls: in a narrow window it stands below the text, which must stay in view.
    const frame = list.current?.getBoundingClientRect();
    const entry = list.current?.querySelector(".focused")?.getBoundingClientRect();
    if (!frame || !entry) return;
    const [above, below] = [entry.top - frame.top, entry.bottom - frame.bottom];
    list.current?.scrollBy(0, Math.min(above, Math.max(below, 0)));
  }, [state.focus]);
  const annotations = state.work.mentions.length;
  const open = state.work.status === "open";
  return (
    <>
      <h2>
        {count(annotations, "annotation")}
        {items.length > annotations && (
          <span className="quiet">, {count(items.length - annotations, "suggestion")}</span>
        )}
      </h2>
      <ul ref={list} className="mentions" aria-label="Mentions">
        {items.map((item) => {
          const focused = item.key === state.focus;
          const links = item.mention && props.links[item.mention.id];
          return (
            <li
              key={item.key}
              className={`tinted ${item.mention ? "annotation" : "suggestion"} ${focused ? "focused" : ""} ${item.key === hovered ? "hovered" : ""}`}
              style={tinted(colours.get(item.label))}
              aria-current={focused}
              onMouseEnter={() => onHover(item.key)}
              onMouseLeave={() => onHover(null)}
            >
              <button className="line" tabIndex={-1} onClick={() => run(focusOn(item.key))}>
                <span
                  className="mark"
                  role="img"
                  aria-label={
                    item.mention
                      ? "Annotation"
                      : isDoubtful(item)
                        ? "Doubtful suggestion"
                        : "Suggestion"
                  }
                >
                  {item.mention ? (item.mention.flag ? "⚑" : "✓") : isDoubtful(item) ? "??" : "?"}
                </span>
                <span className="phrase">{inWords(state.text, item.fragments) || "(blank)"}</span>
                <LabelChip name={item.label} colour={colours.get(item.label)} />
              </button>
              {focused && item.mention?.flag && <p className="flag small">{item.mention.flag}</p>}
              {focused && links && (
                <p className="links small quiet">
                  From brat: {links.join(", ")}. Removing the mention removes these.
                </p>
              )}
              {focused && open && <Readings state={state} item={item} run={run} />}
              {focused && open && <Buttons {...props} item={item} />}
            </li>
          );
        })}
        {!items.length && (
          <li className="quiet small empty">
            {open ? "Drag across words to draw a mention." : "Nothing is marked."}
          </li>
        )}
      </ul>
    </>
  );
}

function Buttons({ item, state, colours, run }: ViewProps & { item: Item }) {
  return (
    <div className="wrap buttons small">
      {!item.mention && <button onClick={() => run(accept)}>Accept</button>}
      {item.mention?.flag && <button onClick={() => run(accept)}>It is right</button>}
      <button onClick={() => run(reject)}>{item.mention ? "Remove" : "Reject"}</button>
      <button aria-pressed={state.extending} onClick={() => run(toggleExtending)}>
        Add fragment
      </button>
      {splitsOf(state, item).length > 0 && <button onClick={() => run(split)}>Split</button>}
      {item.fragments.length > 1 && <button onClick={() => run(merge)}>Merge</button>}
      <select
        aria-label="Label"
        value={item.label}
        onChange={({ target }) => {
          run(relabel(target.value));
          target.blur();
        }}
      >
        {[...colours.keys()].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  );
}
