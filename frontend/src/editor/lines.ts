/** A text's lines, each with the direction in which it runs and the table that it is in. */
import { type Characters, isLineEnd } from "./fragments";
import { type Table, tablesIn } from "./tables";

export interface Line {
  start: number;
  /** Before its line end. */
  end: number;
  isRightToLeft: boolean;
  table: Table | null;
}

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** By its first word, or by most of them: a Hebrew line may well start with "CT". */
function runsRightToLeft(line: string): boolean {
  if (!RIGHT_TO_LEFT.test(line)) return false;
  const words = (line.match(/\p{L}[\p{L}\p{M}]*/gu) ?? []).map((word) => RIGHT_TO_LEFT.test(word));
  return words[0] || words.filter(Boolean).length > words.length / 2;
}

const known = new WeakMap<Characters, Line[]>();

export function linesOf(text: Characters): readonly Line[] {
  let lines = known.get(text);
  if (lines) return lines;
  const places: [number, number][] = [];
  for (let start = 0; start < text.length;) {
    let end = start;
    while (end < text.length && !isLineEnd(text[end])) end++;
    places.push([start, end]);
    start = end + (text[end] === "\r" && text[end + 1] === "\n" ? 2 : 1);
  }
  const said = places.map((place) => text.slice(...place).join(""));
  lines = places.map(([start, end], at) => {
    return { start, end, isRightToLeft: runsRightToLeft(said[at] ?? ""), table: null };
  });
  for (const table of tablesIn(said)) {
    // Columns line up only if all of a table's lines start on the same side.
    const isRightToLeft = runsRightToLeft(said.slice(table.from, table.to).join(" "));
    for (const line of lines.slice(table.from, table.to))
      Object.assign(line, { table, isRightToLeft });
  }
  known.set(text, lines);
  return lines;
}
