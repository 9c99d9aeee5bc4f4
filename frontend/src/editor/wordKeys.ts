/**
 * A key for each word, so that any mention is two presses away without a mouse.
 *
 * The first press is a click on its word, and a second makes it a drag. A word always has the same
 * key, so only one round of the keys is on offer at a time, and it moves along with the work.
 */
import { takePiece } from "./alternatives";
import type { Command } from "./commands";
import { focusAt } from "./focus";
import { type Characters, type Fragment, wordFrom } from "./fragments";
import type { State } from "./state";

// Without the letters that look like 0 and 1.
const KEYS = "abcdefghijkmnopqrstuvwxyz23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const BEHIND = 12; // words that keep their keys before the last one that was pressed

const known = new WeakMap<Characters, Fragment[]>();

function wordsOf(text: Characters): readonly Fragment[] {
  const words = known.get(text) ?? [];
  if (!known.has(text))
    for (let word = wordFrom(text, 0, 1); word; word = wordFrom(text, word[1], 1)) words.push(word);
  known.set(text, words);
  return words;
}

export interface KeyedWord {
  readonly key: string;
  readonly word: Fragment;
  readonly number: number;
}

export function keyedWords({ text, wordKeys }: State): KeyedWord[] {
  if (!wordKeys) return [];
  const words = wordsOf(text);
  const from = Math.max(Math.min(wordKeys.from, words.length - KEYS.length), 0);
  return words.slice(from, from + KEYS.length).map((word, at) => ({
    key: KEYS.charAt((from + at) % KEYS.length),
    word,
    number: from + at,
  }));
}

/** From an offset on. Given again, the next words get the keys, and after the last the first. */
export const showWordKeys =
  (offset: number): Command =>
  (state) => {
    const [words, last] = [wordsOf(state.text), keyedWords(state).at(-1)];
    const onward = last && (last.number + 1 < words.length ? last.number + 1 - BEHIND / 2 : 0);
    const from = onward ?? words.findIndex(([, end]) => end > offset);
    return { ...state, cursor: null, wordKeys: { from, start: state.wordKeys?.start ?? null } };
  };

export const pressWord =
  (key: string): Command =>
  (state) => {
    const pressed = keyedWords(state).find((x) => x.key === key);
    if (!pressed || !state.wordKeys) return state;
    const { word, number } = pressed;
    const [{ start }, from] = [state.wordKeys, number - BEHIND];
    if (start) {
      const piece: Fragment = [Math.min(start.word[0], word[0]), Math.max(start.word[1], word[1])];
      return takePiece(piece)({ ...state, focus: start.focus, wordKeys: { from, start: null } });
    }
    const clicked = state.armed ? state : focusAt(word[0])(state);
    const begun = state.work.status === "open" ? { word, focus: state.focus } : null;
    return { ...clicked, wordKeys: { from, start: begun } };
  };

/** Whatever else is done, a word that was pressed was only clicked. */
export const releaseWord: Command = (state) =>
  state.wordKeys?.start ? { ...state, wordKeys: { ...state.wordKeys, start: null } } : state;
