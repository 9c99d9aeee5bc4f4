/** How sure the model is of the focused suggestion, and how else a mention's words can be read. */
import type { Command } from "../commands";
import { hasGap, inWords } from "../fragments";
import { alternativesOf, nextAlternative, split, splitsOf } from "../alternatives";
import { type Item, type Reading, type Span, trialOf } from "../state";
import type { ViewProps } from "./props";

const SHOWN = 3;

export function Alternatives({
  state,
  item,
  run,
}: Pick<ViewProps, "state" | "run"> & { item: Item }) {
  const named = ({ label, fragments }: Span) =>
    inWords(state.text, fragments) + (label === item.label ? "" : ` (${label})`);
  /** A click does what pressing the key that many times does. */
  const offered = (readings: readonly Reading[], key: string, command: Command) =>
    readings.slice(0, SHOWN).map(({ fresh }, index) => (
      <button
        key={key + index}
        className="plain reading"
        onClick={() =>
          run((from) => Array.from({ length: index + 1 }).reduce<typeof from>(command, from))
        }
      >
        <kbd>{key.repeat(index + 1)}</kbd> <span>{fresh.map(named).join(" · ")}</span>
      </button>
    ));
  const trial = trialOf(state);
  if (trial) {
    const [key, command] = trial.kind === "split" ? ["/", split] : [".", nextAlternative];
    return (
      <div className="readings small quiet">
        Reading {trial.index + 1} of {trial.readings.length}
        {offered(trial.readings.slice(trial.index + 1), key, command)}
      </div>
    );
  }
  // What has just been drawn in one piece may well be waiting for its split.
  const isWhole = item.mention && !hasGap(state.text, item.fragments);
  return (
    <div className="readings small quiet">
      {item.confidence !== undefined &&
        `This mention is ${Math.min(Math.round(100 * item.confidence), 99)}% likely`}
      {offered(alternativesOf(state, item), ".", nextAlternative)}
      {offered(splitsOf(state, item).slice(0, isWhole ? SHOWN : 1), "/", split)}
    </div>
  );
}
