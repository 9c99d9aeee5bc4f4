/** Rows of text, and the lanes below them in which mentions are drawn. No DOM. */
import { type Characters, type Fragment, isBlank } from "../fragments";
import { type Line, linesOf } from "../lines";
import type { Item } from "../state";
import { columnAfter, type Table } from "../tables";

export interface TextRow {
  start: number;
  end: number;
  line: Line;
}

/**
 * The text as rows no wider than `width`, or in a table than `columns` characters. The editor
 * wraps by itself, so that each row can have as much room below it as its own mentions need.
 */
export function wrap(
  text: Characters,
  width: number,
  measure: (piece: string) => number,
  columns: number,
): TextRow[] {
  return linesOf(text).flatMap((line) => {
    const breaks = line.table
      ? breaksInTable(text, line, line.table, columns)
      : breaksInProse(text, line, width, measure);
    return [line.start, ...breaks].map((start, at) => ({
      start,
      end: breaks[at] ?? line.end,
      line,
    }));
  });
}

function breaksInProse(
  text: Characters,
  line: Line,
  width: number,
  measure: (piece: string) => number,
): number[] {
  const breaks: number[] = [];
  let used = 0;
  for (let at = line.start; at < line.end;) {
    let end = at + 1;
    while (!isBlank(text[at]) && end < line.end && !isBlank(text[end])) end++;
    const word = text.slice(at, end).join("");
    for (const piece of measure(word) > width ? graphemes(word) : [word]) {
      const needed = measure(piece);
      // One blank may hang over the edge, so that no row starts with the space between two words.
      if (used > 0 && used + (isBlank(piece) ? 0 : needed) > width) {
        breaks.push(at);
        used = 0;
      }
      used += needed;
      at += Array.from(piece).length;
    }
  }
  return breaks;
}

/** Every line of a table is cut at the same column, so what is left over lines up as well. */
function breaksInTable(text: Characters, line: Line, { tabSize }: Table, columns: number) {
  const hasTabs = text.slice(line.start, line.end).includes("\t");
  const room = hasTabs && tabSize < columns ? columns - (columns % tabSize) : columns;
  let end = line.end;
  while (end > line.start && isBlank(text[end - 1])) end--;
  const breaks: number[] = [];
  for (let [at, column] = [line.start, 0]; at < end; at++) {
    const after = (from: number) => columnAfter(from, text[at] ?? "", tabSize);
    if (column > 0 && after(column) > room) {
      breaks.push(at);
      column = 0;
    }
    column = after(column);
  }
  return breaks;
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

const drawnLast = new WeakMap<TextRow, Piece[]>();

/** A row whose items are the same as last time gets the same list, so that it isn't drawn again. */
export function piecesByRow(rows: readonly TextRow[], items: readonly Item[]): Piece[][] {
  const pieces = rows.map((): Piece[] => []);
  let first = 0;
  // Items come in reading order, so the first row of each is at or below that of the last.
  for (const item of items) {
    const [from, to] = item.place;
    while ((rows[first + 1]?.start ?? Infinity) <= from) first++;
    for (
      let at = first, row = rows[at];
      row && (at === first || row.start < to);
      row = rows[++at]
    ) {
      const { start, end } = row;
      const bars = item.fragments
        .filter(([a, b]) => (a < end && b > start) || (a === b && a >= start && a <= end))
        .map(([a, b]): Fragment => [Math.max(a, start) - start, Math.min(b, end) - start]);
      const goesOn = (rows[at + 1]?.start ?? Infinity) < to;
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

/** For each stretch, where the next one in its lane starts. */
export function limitsFor(stretches: readonly Fragment[], lanes: readonly number[], last: number) {
  return stretches.map(([, end], at) =>
    stretches.reduce(
      (limit, [start], other) =>
        lanes[other] === lanes[at] && other !== at && start >= end ? Math.min(limit, start) : limit,
      last,
    ),
  );
}
