/** The editor's keys. Letters and digits are left to the labels, which brat projects bring. */
import type { Schema } from "../api/client";
import { accept, chooseLabel, type Command, nudge, redo, reject, relabel, undo } from "./commands";
import { dismiss, focusOn, step, toggleExtending } from "./focus";
import { merge, nextAlternative, split } from "./rereading";
import { firstKeyInView, focusIsOutOfView } from "./view/viewport";

export type Action = Command | "finish" | "skip" | "help" | "show focus";

const PLAIN: Record<string, Action> = {
  ArrowRight: step(1),
  ArrowDown: step(1),
  ArrowLeft: step(-1),
  ArrowUp: step(-1),
  " ": accept,
  Backspace: reject,
  Delete: reject,
  "+": toggleExtending,
  "=": toggleExtending,
  ".": nextAlternative,
  "/": split,
  ",": merge,
  Escape: dismiss,
  "?": "help",
};

const SHIFTED: Record<string, Action> = {
  ArrowRight: nudge("end", 1),
  ArrowLeft: nudge("end", -1),
  ArrowDown: nudge("start", 1),
  ArrowUp: nudge("start", -1),
};

const CHANGING_THE_FOCUSED = new Set<Action>([accept, reject, nextAlternative, split, merge]);

export function actionFor(event: KeyboardEvent, labels: Schema["Label"][]): Action | undefined {
  const { key, shiftKey } = event;
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  }
  // A key that is held down must not accept one thing after another unseen.
  if (event.repeat && !key.startsWith("Arrow")) return (state) => state;
  if (key === "Enter") return shiftKey ? "skip" : "finish";
  const label = labels.find((candidate) => candidate.key === key.toUpperCase());
  const action = PLAIN[key];
  const unseen = focusIsOutOfView();
  if (shiftKey && SHIFTED[key]) return unseen ? "show focus" : SHIFTED[key];
  if (label) return unseen ? chooseLabel(label.name) : relabel(label.name);
  if (unseen && action && CHANGING_THE_FOCUSED.has(action)) return "show focus";
  if (!key.startsWith("Arrow") || typeof action !== "function") return action;
  // After scrolling, the arrows go on from what is on the screen.
  const first = firstKeyInView();
  return (state) => (first && (unseen || !state.focus) ? focusOn(first) : action)(state);
}

/** Fields, dialogs and, for the keys that press them, buttons and links keep their keys. */
export function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  const presses = key === "Enter" || key === " ";
  return Boolean(target.closest(`input, select, textarea, dialog${presses ? ", button, a" : ""}`));
}
