/** Commands that change what is in view and in focus, and no work. */
import type { Command } from "./commands";
import { focused, itemAt, itemsInView, withFirstInFocus } from "./items";
import { NO_SCHEME } from "./scheme";
import type { State, SuggestedDetail, Suggestion } from "./state";

export const focusOn =
  (focus: string | null): Command =>
  (state) => ({ ...state, focus, armed: null, cursor: null, selected: [], linking: null });

export const step =
  (by: 1 | -1): Command =>
  (state) => {
    const items = itemsInView(state);
    const at = items.findIndex((item) => item.key === state.focus);
    const next = at < 0 ? items.at(by > 0 ? 0 : -1) : items.at((at + by) % items.length);
    return { ...focusOn(next?.key ?? null)(state), selected: state.selected };
  };

/** Clicking a word again goes on to the next mention that shares it. */
export const focusAt =
  (offset: number): Command =>
  (state) => {
    const covering = itemsInView(state).filter(({ fragments }) =>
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

export const dismiss: Command = (state) => {
  if (state.linking) return { ...state, linking: null };
  if (state.wordKeys?.start) return { ...state, wordKeys: { ...state.wordKeys, start: null } };
  if (state.wordKeys && !state.armed) return { ...state, wordKeys: null };
  const keepsFocus = state.armed || state.cursor || state.selected.length;
  return focusOn(keepsFocus ? state.focus : null)(state);
};

/** The focused item that is selected stays so when the focus moves on. */
export const toggleSelected =
  (key: string): Command =>
  (state) => {
    const { selected, focus } = state;
    if (!itemAt(state, key)) return state;
    if (!focus) return focusOn(key)(state);
    const others = selected.filter((x) => x !== key);
    return {
      ...state,
      linking: null,
      selected: selected.includes(key) ? others : [...others, key],
    };
  };

export const selectFocused: Command = (state) =>
  state.focus ? toggleSelected(state.focus)(state) : state;

/** Every item of the focused one's label. */
export const selectAlike: Command = (state) => {
  const label = focused(state)?.label;
  const alike = itemsInView(state).filter((item) => item.label === label);
  return { ...state, selected: alike.map(({ key }) => key) };
};

export const toggleAllLinks: Command = (state) => ({
  ...state,
  showsAllLinks: !state.showsAllLinks,
});

export const hideLabels =
  (hidden: ReadonlySet<string>): Command =>
  (state) => ({ ...state, hidden, selected: [] });

export const adoptScheme =
  (scheme: State["scheme"]): Command =>
  (state) => {
    if (state.scheme === scheme) return state;
    const next = { ...state, scheme, linking: null };
    // Which details are suggested is known only with a scheme.
    return state.scheme === NO_SCHEME ? withFirstInFocus(next) : next;
  };

export const offer =
  (suggestions: readonly Suggestion[], details?: readonly SuggestedDetail[]): Command =>
  (state) => {
    const next = { ...state, suggestions, suggestedDetails: details ?? state.suggestedDetails };
    return focused(next) ? next : withFirstInFocus(next);
  };
