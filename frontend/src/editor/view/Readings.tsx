/** How sure the model is of the focused suggestion, and how else its words can be read. */
import { edit, exchanged } from "../commands";
import { inWords } from "../fragments";
import { alternativesOf } from "../rereading";
import { type Item, type Span, trialOf } from "../state";
import type { ViewProps } from "./props";

export function Readings({ state, item, run }: Pick<ViewProps, "state" | "run"> & { item: Item }) {
  const trial = trialOf(state);
  if (trial) {
    return (
      <p className="readings small quiet" role="status">
        Reading {trial.index + 1} of {trial.readings.length}
      </p>
    );
  }
  if (item.confidence === undefined) return null;
  const named = ({ label, fragments }: Span) =>
    inWords(state.text, fragments) + (label === item.label ? "" : ` (${label})`);
  return (
    <div className="readings small quiet">
      {Math.min(Math.round(100 * item.confidence), 99)}% likely
      {alternativesOf(state, item).map((reading, index) => (
        <button
          key={index}
          className="plain"
          onClick={() => run(edit((before) => exchanged(before, reading)))}
        >
          or {reading.fresh.map(named).join(" + ")}
        </button>
      ))}
    </div>
  );
}
