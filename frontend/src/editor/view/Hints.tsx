/** The keys that apply now, in a quiet line. */
import { focused } from "../items";
import type { Request } from "../keys";
import { alternativesOf, splitsOf } from "../alternatives";
import { allowedFor } from "../scheme";
import { type State, trialOf } from "../state";

type Hint = [keys: string, meaning: string];

function applicable(state: State, isCoded: boolean): Hint[] {
  const item = focused(state);
  const move: Hint = ["← →", "move"];
  const finish: Hint = ["Enter", "accept document"];
  const cursor: Hint = [";", "word cursor"];
  const cancel: Hint = ["Esc", "cancel"];
  if (state.work.status !== "open") return [move, ["<", "reopen"], ["Enter", "next open document"]];
  if (state.linking) {
    const what = state.linking.target === null ? "target" : "type";
    return [["1 2 3 …", `choose the ${what}`], ["Enter", "the first"], cancel];
  }
  if (state.wordKeys) {
    const first: Hint = ["a b c …", "a mention’s first word"];
    const last: Hint[] = [
      ["a b c …", "its last word"],
      ["Delete", "remove the focused"],
    ];
    const rest: Hint[] = [
      ["\\", "further words"],
      ["Esc", state.wordKeys.start ? "cancel" : "hide the keys"],
    ];
    return state.wordKeys.start ? [...last, ...rest] : [first, ...rest, finish];
  }
  if (state.cursor) {
    const own: Hint[] = [
      ["+", "add to the focused"],
      ["&", "share its head"],
    ];
    return [
      move,
      ["Shift+← →", "select"],
      ["Space", "take"],
      ["/", "take and split"],
      ...(item ? own : []),
      cancel,
    ];
  }
  if (state.armed) {
    const words = state.armed === "head" ? "that share its head" : "to add or take out";
    return [["Drag", `or click the words ${words}`], cursor, cancel];
  }
  if (!item) return [["Drag", "draw a mention"], ["\\", "keys on words"], cursor, move, finish];
  const trial = trialOf(state);
  if (trial) {
    const isLast = trial.index + 1 === trial.readings.length;
    const key = trial.kind === "split" ? "/" : ".";
    return [[key, isLast ? "as it was" : "next reading"], ["Space", "go on"], move, finish];
  }
  const own: Hint[] = item.mention
    ? [
        ["Delete", "remove"],
        [":", "note"],
      ]
    : [
        ["Space", "accept"],
        ["Delete", "reject"],
      ];
  if (item.mention && item.suggested.length) own.unshift(["Space", "accept its details"]);
  if (item.suggested.length) own.push(["_", "reject a detail"]);
  const { relations, roles } = allowedFor(state.scheme, item.label);
  if (relations.length || roles?.length) own.push([">", "link"]);
  if (isCoded) own.push(["#", "code"]);
  if (alternativesOf(state, item).length) own.push([".", "alternative"]);
  if (splitsOf(state, item).length) own.push(["/", "split"]);
  return [...own, ["Shift+drag", "add words"], cursor, move, finish];
}

interface Props {
  state: State;
  isCoded: boolean;
  request: (wanted: Request) => void;
}

export function Hints({ state, isCoded, request }: Props) {
  return (
    <footer className="hints small quiet">
      {applicable(state, isCoded).map(([keys, meaning]) => (
        <span key={keys}>
          <kbd>{keys}</kbd> {meaning}
        </span>
      ))}
      <button className="plain" onClick={() => request("guideline")}>
        <kbd>*</kbd> guideline
      </button>
      <button className="plain" onClick={() => request("keys")}>
        <kbd>?</kbd> all keys
      </button>
    </footer>
  );
}
