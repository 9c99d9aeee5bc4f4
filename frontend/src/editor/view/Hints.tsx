/** The keys: those that apply now in a quiet line, and all of them in a dialog. */
import type { Ref } from "react";
import { alternativesOf, splitsOf } from "../rereading";
import { trialOf } from "../state";
import type { ViewProps } from "./props";

type Hint = [keys: string, meaning: string];

const ALL: Hint[] = [
  ["← →", "Previous or next mention"],
  ["Space", "Accept the suggestion"],
  ["Delete", "Reject the suggestion, or remove the annotation (Backspace too)"],
  [".", "Take the model’s next alternative to the suggestion"],
  ["/", "Split a coordination into mentions; again for its next reading"],
  [",", "Merge a coordination into one mention, or a mention with the next"],
  ["Shift+← →", "Move its end by a word"],
  ["Shift+↑ ↓", "Move its start by a word"],
  ["1 2 3 …", "Give it that label, and draw with it from now on"],
  ["Drag", "Draw a mention, or redraw the focused suggestion. A double click draws one word"],
  ["Alt+drag", "Draw exact characters"],
  ["Shift+drag", "Add words to the focused mention, or take them out of it (Shift+click too)"],
  ["+", "Do the same with the next drag or click"],
  ["Click", "Focus a mention; again for the next one on that word"],
  ["Esc", "Focus nothing"],
  ["Enter", "Accept the document with its remaining suggestions, and open the next"],
  ["Shift+Enter", "Skip the document"],
  ["Ctrl+Z", "Undo; with Shift, redo"],
];

function applicable({ state, items }: Pick<ViewProps, "state" | "items">): Hint[] {
  const item = items.find(({ key }) => key === state.focus);
  const move: Hint = ["← →", "move"];
  const finish: Hint = ["Enter", "accept document"];
  if (state.work.status !== "open") return [move, ["Enter", "next open document"]];
  if (state.extending) {
    return [
      ["Drag", "or click the words to add"],
      ["Esc", "cancel"],
    ];
  }
  if (!item) return [["Drag", "draw a mention"], move, finish];
  const trial = trialOf(state);
  if (trial) {
    const isLast = trial.index + 1 === trial.readings.length;
    const key = trial.kind === "split" ? "/" : ".";
    return [[key, isLast ? "as it was" : "next reading"], ["Space", "go on"], move, finish];
  }
  const own: Hint[] = item.mention
    ? [["Delete", "remove"]]
    : [
        ["Space", "accept"],
        ["Delete", "reject"],
      ];
  if (alternativesOf(state, item).length) own.push([".", "alternative"]);
  if (splitsOf(state, item).length) own.push(["/", "split"]);
  return [...own, ["1 2 …", "relabel"], ["Shift+drag", "add a fragment"], move, finish];
}

export function Hints(props: Pick<ViewProps, "state" | "items"> & { onHelp: () => void }) {
  return (
    <footer className="hints small quiet">
      {applicable(props).map(([keys, meaning]) => (
        <span key={keys}>
          <kbd>{keys}</kbd> {meaning}
        </span>
      ))}
      <button className="plain" onClick={props.onHelp}>
        <kbd>?</kbd> all keys
      </button>
    </footer>
  );
}

export function Help({ ref }: { ref: Ref<HTMLDialogElement> }) {
  return (
    <dialog ref={ref} className="card" aria-label="Keys">
      <form method="dialog" className="stack">
        <div className="spread">
          <h2>Keys</h2>
          <button>Close</button>
        </div>
        <dl className="keys">
          {ALL.map(([keys, meaning]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </form>
    </dialog>
  );
}
