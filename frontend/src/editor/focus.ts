/** Commands that change what is in view and in focus, and no work. */
import type { Command } from "./commands";
import { itemsOf, type Suggestion, withFirstInFocus } from "./state";

export const focusOn =
  (focus: string | null): Command =>
  (state) => ({ ...state, focus, extending: false });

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

export const toggleExtending: Command = (state) => ({
  ...state,
  extending: !state.extending && state.focus !== null && state.work.status === "open",
});

export const dismiss: Command = (state) => focusOn(state.extending ? state.focus : null)(state);

export const offer =
  (suggestions: readonly Suggestion[]): Command =>
  (state) =>
    withFirstInFocus({ ...state, suggestions });
