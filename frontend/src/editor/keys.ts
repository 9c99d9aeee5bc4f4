/** The editor's keys. Letters and digits are left to the labels, which brat projects bring. */
import type { Schema } from "../api/client";
import {
  accept,
  chooseLabel,
  type Command,
  draw,
  nudge,
  nudgeByCharacter,
  onSelected,
  redo,
  reject,
  rejectDetail,
  relabel,
  reopen,
  toggleFragment,
  undo,
} from "./commands";
import { cursorByRow, cursorByWord, type RowMove, startCursor, withSelection } from "./cursor";
import { toggleNegation, toggleValue } from "./details";
import { arm, dismiss, focusOn, selectAlike, selectFocused, step, toggleAllLinks } from "./focus";
import { CHOICE_KEYS, choose, linkTheRest, startLinking } from "./linking";
import { alsoLabel, merge, nextAlternative, shareHead, split, takePiece } from "./alternatives";
import type { State } from "./state";
import { pressWord, releaseWord, showWordKeys } from "./wordKeys";
import { drawnRows, firstKeyInView, firstOffsetInView, focusIsOutOfView } from "./view/viewport";

/** What only the page can do. */
export type Request =
  | "finish"
  | "finish without"
  | "reject rest"
  | "undo"
  | "find"
  | "show focus"
  | "skip"
  | "keys"
  | "guideline"
  | "history"
  | "details"
  | "question"
  | "codes"
  | "labels"
  | "fields";
type Action = Command | Request;

const ANY_TIME: Record<string, Action> = {
  Escape: dismiss,
  "?": "keys",
  "*": "guideline",
  "@": "history",
  "<": reopen,
  "|": toggleAllLinks,
  "'": "labels",
  "%": "fields",
};

const ON_THE_FOCUSED: Record<string, Action> = {
  " ": onSelected(accept),
  Backspace: onSelected(reject),
  Delete: onSelected(reject),
  "-": toggleNegation,
  _: onSelected(rejectDetail()),
  ">": startLinking,
  $: linkTheRest(),
  '"': selectFocused,
  "+": arm("fragment"),
  "=": arm("fragment"),
  "&": arm("head"),
  ".": nextAlternative,
  "/": split,
  ",": merge,
  ":": "details",
  "!": "question",
  "#": "codes",
};

const EDGES: Record<string, [edge: "start" | "end", by: 1 | -1]> = {
  ArrowRight: ["end", 1],
  ArrowLeft: ["end", -1],
  ArrowDown: ["start", 1],
  ArrowUp: ["start", -1],
};

const STEPS: Record<string, 1 | -1> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ROW_MOVES: Record<string, RowMove> = {
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "start",
  End: "end",
};

const ON_THE_SELECTION: Record<string, Action> = {
  " ": withSelection(takePiece),
  Enter: withSelection(takePiece),
  "+": withSelection(toggleFragment),
  "=": withSelection(toggleFragment),
  "&": withSelection(shareHead),
  "/": (state) => (state.armed ? state : split(withSelection(draw)(state))),
};

export function actionFor(
  event: KeyboardEvent,
  project: Schema["Project"],
  state: State,
): Action | undefined {
  const { key, altKey, ctrlKey, metaKey, repeat } = event;
  const isPlain = event.getModifierState("AltGraph") || !(altKey || ctrlKey || metaKey);
  // Option+Shift+7 is the backslash of several layouts on macOS.
  if (key === "\\" && !state.linking) return repeat ? same : showWordKeys(firstOffsetInView());
  if (state.wordKeys && !state.linking && isPlain && /^[a-z0-9]$/i.test(key))
    return repeat ? same : pressWord(key);
  const action = plainActionFor(event, project, state);
  if (typeof action !== "function" || action === dismiss) return action;
  return (now) => action(releaseWord(now));
}

function plainActionFor(
  event: KeyboardEvent,
  project: Schema["Project"],
  state: State,
): Action | undefined {
  const { key, shiftKey } = event;
  const edge = shiftKey ? EDGES[key] : undefined;
  if (edge && event.altKey) return focusIsOutOfView() ? "show focus" : nudgeByCharacter(...edge);
  // Some layouts need AltGr for a sign, which Windows reports as Ctrl+Alt.
  if (!event.getModifierState("AltGraph")) {
    if (event.altKey) return secondLabel(event, project);
    if (event.ctrlKey || event.metaKey) return chord(key.toLowerCase(), shiftKey, event.repeat);
  }
  // A key that is held down must not accept one thing after another unseen.
  if (event.repeat && !(key in STEPS)) return /^(Page|Tab)/.test(key) ? undefined : same;
  if (state.linking && key !== "Escape") return whileLinking(key);
  if (key in ANY_TIME) return ANY_TIME[key];
  if (shiftKey && (key === "Delete" || key === "Backspace")) return "reject rest";
  const label = project.labels.find((candidate) => candidate.key === key.toUpperCase())?.name;
  if (state.cursor) return withCursor(event, label);
  if (key === "Enter") return shiftKey ? "skip" : "finish";

  const unseen = focusIsOutOfView();
  const value = shiftKey && valueFor(key, state);
  if (value) return unseen ? "show focus" : value;
  if (label) return unseen ? chooseLabel(label) : onSelected(relabel(label));
  // After scrolling, keys go on from what is on the screen.
  if (key === ";") {
    const start = startCursor(unseen || !state.focus ? firstOffsetInView() : undefined);
    return (now) => start({ ...now, wordKeys: null });
  }
  const action = edge ? nudge(...edge) : ON_THE_FOCUSED[key];
  if (action) return unseen ? "show focus" : action;
  const by = STEPS[key];
  const first = by && (unseen || !state.focus) && firstKeyInView();
  return by && (first ? focusOn(first) : step(by));
}

/** No other key changes anything meanwhile, so a slip does no harm. */
function whileLinking(key: string): Action | undefined {
  if (key === ">") return startLinking;
  if (key === "Enter" || key === " ") return choose(CHOICE_KEYS.charAt(0));
  return key.length === 1 ? choose(key.toUpperCase()) : undefined;
}

function valueFor(key: string, { scheme }: State): Command | undefined {
  for (const { name, options } of scheme.attributes) {
    const option = options.find((x) => x.key === key.toUpperCase());
    if (option) return toggleValue(name, option.value);
  }
  return undefined;
}

/** By the key's place, since Alt changes what it types on macOS. */
function secondLabel(event: KeyboardEvent, project: Schema["Project"]): Action | undefined {
  const key = /^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const label = project.labels.find((candidate) => candidate.key === key.toUpperCase());
  if (!label || !event.shiftKey || event.ctrlKey || event.metaKey) return undefined;
  return focusIsOutOfView() ? "show focus" : alsoLabel(label.name);
}

const same: Command = (state) => state;

function chord(key: string, shiftKey: boolean, isHeld: boolean): Action | undefined {
  if (key === "y" || (key === "z" && shiftKey)) return redo;
  if (key === "z") return isHeld ? undo : "undo"; // held down, it stays in this document
  if (key === "a" && !shiftKey) return selectAlike;
  if (key === "enter") return shiftKey ? undefined : "finish without";
  return key === "f" && shiftKey ? "find" : undefined;
}

function withCursor({ key, shiftKey }: KeyboardEvent, label?: string): Action | undefined {
  const [rowMove, by] = [ROW_MOVES[key], STEPS[key]];
  if (rowMove) return cursorByRow(drawnRows(), rowMove, shiftKey);
  if (by) return cursorByWord(by, shiftKey);
  if (key === ";") return dismiss;
  const action = label ? withSelection((piece) => draw(piece, label)) : ON_THE_SELECTION[key];
  return action && focusIsOutOfView() ? "show focus" : action;
}
