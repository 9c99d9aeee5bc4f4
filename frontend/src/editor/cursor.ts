/** The word cursor, which does by keys what a drag does. */
import type { Command } from "./commands";
import { type Fragment, wordFrom } from "./fragments";
import { focused } from "./items";
import { linesOf } from "./lines";
import type { Cursor, State } from "./state";

export function selectionOf({ anchor, head }: Cursor): Fragment {
  return [Math.min(anchor[0], head[0]), Math.max(anchor[1], head[1])];
}

function moved(state: State, head: Fragment | null, selecting: boolean): State {
  if (!head) return state;
  return { ...state, cursor: { head, anchor: (selecting && state.cursor?.anchor) || head } };
}

/** At the word after the focused mention, unless an offset is given. */
export const startCursor =
  (offset?: number): Command =>
  (state) => {
    const from = offset ?? focused(state)?.place[1] ?? 0;
    return moved(state, wordFrom(state.text, from, 1) ?? wordFrom(state.text, from, -1), false);
  };

/** `side` is 1 for the right, which in a Hebrew or Arabic line is where the earlier word is. */
export const cursorByWord =
  (side: 1 | -1, selecting: boolean): Command =>
  (state) => {
    const head = state.cursor?.head;
    if (!head) return state;
    const line = linesOf(state.text).findLast(({ start }) => start <= head[0]);
    const by = side > 0 === !line?.isRightToLeft ? 1 : -1;
    return moved(state, wordFrom(state.text, head[by > 0 ? 1 : 0], by), selecting);
  };

export type RowMove = "up" | "down" | "start" | "end";

/** `rows` are the text's rows as they are drawn. */
export const cursorByRow =
  (rows: readonly Fragment[], move: RowMove, selecting: boolean): Command =>
  (state) => {
    const head = state.cursor?.head;
    if (!head) return state;
    const wordsOf = ([start, end]: Fragment) => {
      const words: Fragment[] = [];
      for (let word = wordFrom(state.text, start, 1); word && word[0] < end;) {
        words.push(word);
        word = wordFrom(state.text, word[1], 1);
      }
      return words;
    };
    const at = rows.findLastIndex(([start]) => start <= head[0]);
    const own = rows[at];
    if (!own) return state;
    if (move === "start" || move === "end") {
      return moved(state, wordsOf(own).at(move === "start" ? 0 : -1) ?? null, selecting);
    }
    const column = (head[0] + head[1]) / 2 - own[0];
    for (const row of move === "down" ? rows.slice(at + 1) : rows.slice(0, at).reverse()) {
      const words = wordsOf(row);
      const word = words.find(([, end]) => end - row[0] >= column) ?? words.at(-1);
      if (word) return moved(state, word, selecting);
    }
    return state;
  };

/** Gives the selection to a command, and puts the cursor away. */
export const withSelection =
  (command: (piece: Fragment) => Command): Command =>
  (state) =>
    state.cursor ? { ...command(selectionOf(state.cursor))(state), cursor: null } : state;
