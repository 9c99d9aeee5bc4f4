/** Chooses a label by typing part of its name. The choice does what the label's key does. */
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { Schema } from "../../api/client";
import { LabelChip } from "../../shell/LabelChip";
import { chooseLabel, type Command, draw, relabel } from "../commands";
import { selectionOf, withSelection } from "../cursor";
import { inWords } from "../fragments";
import { focused } from "../items";
import type { State } from "../state";
import { matching } from "./labelMatching";
import type { Run } from "./props";
import { cut } from "./tags";
import { focusIsOutOfView } from "./viewport";

interface Props {
  labels: readonly Schema["Label"][];
  state: State;
  run: Run;
}

function effectOn(state: State): [heading: string, command: (label: string) => Command] {
  const { text, cursor } = state;
  const fragments = cursor ? [selectionOf(cursor)] : focused(state)?.fragments;
  if (!fragments || state.work.status !== "open" || focusIsOutOfView())
    return ["Draw as", chooseLabel];
  const words = cut(inWords(text, fragments), 40);
  if (cursor) return [`Draw “${words}” as`, (label) => withSelection((x) => draw(x, label))];
  return [`Relabel “${words}” as`, relabel];
}

export function LabelSearch({ labels, state, run }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState<{ typed: string; at: number } | null>(null);
  const found = search ? matching(labels, search.typed) : [];
  const [heading, command] = search ? effectOn(state) : ["", chooseLabel];
  const active = search && found[search.at] ? `label-choice-${search.at}` : undefined;
  useEffect(() => {
    if (active) document.getElementById(active)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  // Enter with nothing typed must not give the focused mention some other label.
  const begin = () => {
    const own = (!state.cursor && focused(state)?.label) || state.label;
    setSearch({
      typed: "",
      at: Math.max(
        labels.findIndex(({ name }) => name === own),
        0,
      ),
    });
  };
  const choose = (label: string | undefined) => {
    if (label === undefined) return;
    run(command(label));
    input.current?.blur();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!search || event.nativeEvent.isComposing) return;
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) setSearch({ ...search, at: (search.at + by + found.length) % found.length || 0 });
    else if (event.key === "Enter") choose(found[search.at]?.name);
    else if (event.key === "Escape") input.current?.blur();
    else return;
    event.preventDefault();
  };
  return (
    <div className="label-search">
      <input
        ref={input}
        id="label-search"
        role="combobox"
        aria-label="Find a label"
        aria-expanded={search !== null}
        aria-controls="label-choices"
        aria-activedescendant={active}
        autoComplete="off"
        spellCheck={false}
        placeholder="Find label"
        value={search?.typed ?? ""}
        onFocus={begin}
        onBlur={() => setSearch(null)}
        onChange={(event) => setSearch({ typed: event.target.value, at: 0 })}
        onKeyDown={onKeyDown}
      />
      <kbd aria-hidden>'</kbd>
      {search && (
        <div className="menu card" role="presentation" onMouseDown={(e) => e.preventDefault()}>
          <p className="quiet">{found.length ? heading : "No label has such a name."}</p>
          <div id="label-choices" role="listbox" aria-label={heading} className="options">
            {found.map(({ name, colour, key }, at) => (
              <div
                key={name}
                id={`label-choice-${at}`}
                role="option"
                title={name}
                aria-selected={at === search.at}
                onClick={() => choose(name)}
              >
                <LabelChip name={name} colour={colour} /> {key && <kbd>{key}</kbd>}
              </div>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}
