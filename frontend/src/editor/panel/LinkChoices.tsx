/** The targets, or the types, of the link that is being made, each with its key. */
import { LabelChip } from "../../shell/LabelChip";
import { count } from "../../shell/wording";
import { fieldIn, fieldValue } from "../fields";
import { dismiss } from "../focus";
import { inWords } from "../fragments";
import { itemAt } from "../items";
import { type Choice, choicesOf, startLinking } from "../linking";
import type { Linking, State } from "../state";
import type { ViewProps } from "../view/props";

type Props = Pick<ViewProps, "state" | "colours" | "onHover" | "run"> & { linking: Linking };

const AFTER = 24; // characters, which tell two of the same words apart

function wordsAt(state: State, key: string | undefined): string {
  const item = itemAt(state, key ?? null);
  return `“${item ? inWords(state.text, item.fragments) : fieldIn(state, key ?? "")}”`;
}

export function LinkChoices({ state, linking, colours, onHover, run }: Props) {
  const { choices, hasMore } = choicesOf(state);
  const { sources, target, fillsGaps } = linking;
  const several = count(sources.length, fillsGaps ? "unlinked mention" : "mention");
  const from = sources.length > 1 ? several : wordsAt(state, sources[0]);
  const shown = ({ about }: Choice) => {
    if ("title" in about) return <span className="said">{about.title}</span>;
    const { target: to } = about;
    if (typeof to === "string") {
      const name = fieldIn(state, to) ?? "";
      return (
        <>
          <span className="said">{fieldValue(state, name) || <i className="quiet">empty</i>}</span>
          <span className="quiet small">{name}</span>
        </>
      );
    }
    const after = state.text.slice(to.place[1], to.place[1] + AFTER).join("");
    return (
      <>
        <span className="said">
          {inWords(state.text, to.fragments)}
          <span className="quiet small">{after}</span>
        </span>
        <LabelChip name={to.label} colour={colours.get(to.label)} />
      </>
    );
  };
  return (
    <section className="choices" aria-label="Link">
      <div className="spread">
        <h2>
          Link {from} {target === null ? "to" : `and ${wordsAt(state, target)} as`}
        </h2>
        <button className="small" onClick={() => run(dismiss)}>
          Cancel <kbd>Esc</kbd>
        </button>
      </div>
      <ul onMouseLeave={() => onHover(null)}>
        {choices.map((choice) => {
          const to = "target" in choice.about ? choice.about.target : null;
          return (
            <li key={choice.key}>
              <button
                onMouseEnter={() => onHover(typeof to === "object" && to ? to.key : null)}
                onClick={() => {
                  onHover(null);
                  run(choice.take);
                }}
              >
                <kbd>{choice.key}</kbd> {shown(choice)}
              </button>
            </li>
          );
        })}
      </ul>
      {!choices.length && (
        <p className="quiet small">
          Nothing here can be its target. The project’s settings say which labels may be linked.
        </p>
      )}
      {hasMore && (
        <button className="plain small" onClick={() => run(startLinking)}>
          <kbd>&gt;</kbd> further ones
        </button>
      )}
    </section>
  );
}
