/** Rows of text, and the lanes below them in which mentions are drawn. No DOM. */
import { type Characters, type Fragment, isBlank, isLineEnd } from "../fragments";
import type { Item } from "../state";

/**
 * The text as rows no wider than `width`. The editor wraps by itself, so that each row can have
 * as much room below it as its own mentions need.
 */
export function wrap(text: Characters, width: number, measure: (piece: string) => number) {
  const rows: Fragment[] = [];
  let [start, used] = [0, 0];
  const breakAt = (end: number, next = end) => {
    rows.push([start, end]);
    [start, used] = [next, 0];
  };
  for (let at = 0; at < text.length;) {
    if (isLineEnd(text[at])) {
      const next = at + (text[at] === "\r" && text[at + 1] === "\n" ? 2 : 1);
      breakAt(at, next);
      at = next;
      continue;
    }
    let end = at + 1;
    while (!isBlank(text[at]) && end < text.length && !isBlank(text[end])) end++;
    const word = text.slice(at, end).join("");
    for (const piece of measure(word) > width ? graphemes(word) : [word]) {
      const needed = measure(piece);
      // One blank may hang over the edge, so that no row starts with the space between two words.
      if (used > 0 && used + (isBlank(piece) ? 0 : needed) > width) breakAt(at);
      used += needed;
      at += Array.from(piece).length;
    }
  }
  if (start < text.length) breakAt(text.length);
  return rows;
}

function graphemes(word: string): string[] {
  return Array.from(new Intl.Segmenter().segment(word), ({ segment }) => segment);
}

/** What one row shows of an item. Offsets count from the row's start. */
export interface Piece {
  item: Item;
  bars: Fragment[];
  fromAbove: boolean;
  goesOn: boolean;
}

const drawnLast = new WeakMap<Fragment, Piece[]>();

/** A row whose items are the same as last time gets the same list, so that it isn't drawn again. */
export function piecesByRow(rows: readonly Fragment[], items: readonly Item[]): Piece[][] {
  const pieces = rows.map((): Piece[] => []);
  let first = 0;
  // Items come in reading order, so the first row of each is at or below that of the last.
  for (const item of items) {
    const [from, to] = item.place;
    while ((rows[first + 1]?.[0] ?? Infinity) <= from) first++;
    for (let at = first, row = rows[at]; row && (at === first || row[0] < to); row = rows[++at]) {
      const [start, end] = row;
      const bars = item.fragments
        .filter(([a, b]) => (a < end && b > start) || (a === b && a >= start && a <= end))
        .map(([a, b]): Fragment => [Math.max(a, start) - start, Math.min(b, end) - start]);
      const goesOn = (rows[at + 1]?.[0] ?? Infinity) < to;
      pieces[at]?.push({ item, bars, fromAbove: at > first, goesOn });
    }
  }
  return rows.map((row, at) => {
    const [last, now = []] = [drawnLast.get(row), pieces[at]];
    if (last?.length === now.length && last.every(({ item }, i) => item === now[i]?.item))
      return last;
    drawnLast.set(row, now);
    return now;
  });
}

/** For each stretch of pixels, the nearest lane to the text in which it meets no earlier one. */
export function lanesFor(stretches: readonly Fragment[]): number[] {
  const lanes: Fragment[][] = [];
  return stretches.map((stretch) => {
    const free = lanes.findIndex((lane) =>
      lane.every(([a, b]) => b <= stretch[0] || stretch[1] <= a),
    );
    const lane = free < 0 ? lanes.length : free;
    (lanes[lane] ??= []).push(stretch);
    return lane;
  });
}
