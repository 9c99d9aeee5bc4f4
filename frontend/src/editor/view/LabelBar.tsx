/** Chooses the label of the next drag, which labels are shown, and the density. */
import type { Schema } from "../../api/client";
import { tinted } from "../../shell/LabelChip";
import { Notice } from "../../shell/Notice";
import { chooseLabel } from "../commands";
import type { State } from "../state";
import { setCompact, useDensity } from "./density";
import { HiddenLabels } from "./HiddenLabels";
import { LabelSearch } from "./LabelSearch";
import type { Run } from "./props";

const FEW = 10; // labels, for which the bar may take a second line

interface Props {
  project: Schema["Project"];
  state: State;
  run: Run;
}

export function LabelBar({ project, state, run }: Props) {
  const { labels } = project;
  const { isCompact } = useDensity();
  if (!labels.length) {
    return <Notice tone="warning">This project has no labels. Add some on its page.</Notice>;
  }
  return (
    <div className="labels small">
      <span className="quiet">Draw as</span>
      <div
        className={`strip ${labels.length > FEW || isCompact ? "one-line" : ""}`}
        role="group"
        aria-label="Draw as"
      >
        {labels
          .filter(({ name }) => name === state.label || !state.hidden.has(name))
          .map(({ name, colour, key }) => (
            <button
              key={name}
              className="tinted"
              style={tinted(colour)}
              aria-pressed={name === state.label}
              onClick={() => run(chooseLabel(name))}
            >
              {name} {key && <kbd>{key}</kbd>}
            </button>
          ))}
      </div>
      <button aria-pressed={isCompact} onClick={() => setCompact(!isCompact)}>
        Compact
      </button>
      <HiddenLabels {...{ project, state, run }} />
      <LabelSearch {...{ labels, state, run }} />
    </div>
  );
}
