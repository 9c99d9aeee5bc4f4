/** Hides the annotations of some labels, and says so. The browser remembers them for the project. */
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Schema } from "../../api/client";
import { LabelChip } from "../../shell/LabelChip";
import { count } from "../../shell/wording";
import { focusOn, hideLabels } from "../focus";
import { focused } from "../items";
import type { State } from "../state";
import { recall, remember } from "./preferences";
import type { Run } from "./props";

interface Props {
  project: Schema["Project"];
  state: State;
  run: Run;
}

// By id, so that a label stays hidden when it is renamed.
function recalled({ id, labels }: Schema["Project"]): Set<string> {
  const ids = recall(`hidden-labels.${id}`)?.split(",") ?? [];
  return new Set(labels.filter((x) => ids.includes(String(x.id))).map(({ name }) => name));
}

function hide(project: Schema["Project"], names: readonly string[], run: Run) {
  const ids = project.labels.filter(({ name }) => names.includes(name)).map(({ id }) => id);
  remember(`hidden-labels.${project.id}`, ids.join() || null);
  // The focused mention is always shown, so it would stay behind.
  run((state) => {
    const { label = "", mention } = focused(state) ?? {};
    const next = hideLabels(new Set(names))(state);
    return mention && names.includes(label) ? focusOn(null)(next) : next;
  });
}

export function HiddenLabels({ project, state, run }: Props) {
  const { hidden, work } = state;
  useLayoutEffect(() => {
    const names = recalled(project);
    run((now) => (names.size || now.hidden.size ? hideLabels(names)(now) : now));
  }, [project, run]);

  const [isOpen, setOpen] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const isInside = ({ target }: Event) => frame.current?.contains(target as Node);
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      setOpen(false);
    };
    addEventListener("mousedown", (event) => isInside(event) || setOpen(false), options);
    addEventListener("focusin", (event) => isInside(event) || setOpen(false), options);
    addEventListener("keydown", onKeyDown, options);
    return () => listening.abort();
  }, [isOpen]);

  const names = project.labels.map(({ name }) => name);
  const hideIf = (isHidden: (name: string) => boolean) =>
    hide(project, names.filter(isHidden), run);
  const countOf = (name: string) => work.mentions.filter(({ label }) => label === name).length;
  const unseen = work.mentions.filter((x) => hidden.has(x.label) && x.id !== state.focus).length;
  return (
    <div ref={frame}>
      <button
        className={hidden.size ? "hiding" : undefined}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {hidden.size === 0 && "Hide labels"}
        {hidden.size > 0 &&
          `${unseen ? count(unseen, "mention") : count(hidden.size, "label")} hidden`}
      </button>
      {isOpen && (
        <div className="menu card" role="group" aria-label="Labels to show">
          <p className="spread">
            <span className="quiet">Show the annotations of</span>
            <span className="inline">
              <button onClick={() => hideIf(() => false)}>Show all</button>
              <button onClick={() => hideIf(() => true)}>Hide all</button>
            </span>
          </p>
          <div className="options">
            {project.labels.map(({ name, colour }) => (
              <label key={name} className="check" title={name}>
                <input
                  type="checkbox"
                  checked={!hidden.has(name)}
                  onChange={() => hideIf((x) => hidden.has(x) !== (x === name))}
                />
                <LabelChip name={name} colour={colour} />
                <span className="quiet">{countOf(name) || ""}</span>
              </label>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}
