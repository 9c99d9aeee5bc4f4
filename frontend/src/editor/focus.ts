/** Commands that change what is in view and in focus, and no work. */
import type { Command } from "./commands";
import { focused, itemsOf, withFirstInFocus } from "./items";
import type { State, Suggestion } from "./state";

export const focusOn =
  (focus: string | null): Command =>
  (state) => ({ ...state, focus, armed: null, cursor: null });

export const step =
  (by: 1 | -1): Command =>
  (state) => {
    const items = itemsOf(state);
    const at = items.findIndex((item) => item.key === state.focus);
    const next = at < 0 ? items.at(by > 0 ? 0 : -1) : items.at((at + by) % items.length);
    return focusOn(next?.key ?? null)(state);
  };

/** Clicking a word again goes on to the next mention that shares it. */
export const focusAt =
  (offset: number): Command =>
  (state) => {
    const covering = itemsOf(state).filter(({ fragments }) =>
      fragments.some(([start, end]) => start <= offset && offset <= end),
    );
    const at = covering.findIndex((item) => item.key === state.focus);
    return focusOn(covering[(at + 1) % covering.length]?.key ?? null)(state);
  };

export const arm =
  (armed: State["armed"]): Command =>
  (state) => {
    const can = state.armed !== armed && state.focus !== null && state.work.status === "open";
    return { ...state, armed: can ? armed : null };
  };

export const dismiss: Command = (state) =>
  focusOn(state.armed || state.cursor ? state.focus : null)(state);

export const offer =
  (suggestions: readonly Suggestion[]): Command =>
  (state) => {
    const next = { ...state, suggestions };
    return focused(next) ? next : withFirstInFocus(next);
  };
