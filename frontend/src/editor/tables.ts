/**
 * Finds tables that were laid out with spaces or tabs, which only a fixed-width font keeps in line.
 *
 *                 Mon   Tue   Wed
 *     Glucose     9.8         7.1
 *
 * A cell is what follows a gap. Neighbouring lines whose cells start or end at the same column, or
 * stand under each other after wide gaps, are a table. Two spaces in prose seldom do that.
 */
export interface Table {
  /** Its first line, and the one after its last. */
  from: number;
  to: number;
  tabSize: number;
  /** Its width, in characters. */
  columns: number;
}

interface Cell {
  start: number;
  end: number;
  gap: string;
}

const LONGEST_CELL = 80; // characters, as are the next two
const LONGEST_HEADING = 100;
const TAB_SIZE = 8;
const MOST_BETWEEN = 3; // lines without cells: rules, subheadings and blank ones
const LIST_MARK = /^\s*(?:[*•·–-]|\d{1,2}[.)])(?=\s)/;
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/u;

/** The column that follows a character which is at `column`. */
export function columnAfter(column: number, character: string, tabSize: number): number {
  if (character === "\t") return column + tabSize - (column % tabSize);
  if (character < "\x80") return column + 1;
  return column + (WIDE.test(character) ? 2 : /[\p{M}\p{Cf}]/u.test(character) ? 0 : 1);
}

const widthOf = (line: string, tabSize: number) =>
  Array.from(line.trimEnd()).reduce((column, c) => columnAfter(column, c, tabSize), 0);

function cellsOf(whole: string): Cell[] {
  if (!/\s\s|\t/.test(whole)) return [];
  // A list's items line up too, so what is before their words counts as indentation.
  const line = whole.replace(LIST_MARK, (mark) => mark.replace(/\S/g, " "));
  const cells = Array.from(line.matchAll(/(\s*)(\S+(?:[^\S\t]\S+)*)/g), (found) => {
    const [, gap = "", words = ""] = found;
    const start = found.index + gap.length;
    return { start, end: start + words.length, gap };
  });
  if (cells.some(({ start, end }) => end - start > LONGEST_CELL)) return [];
  return cells.filter(({ start, gap }) => {
    if (start === gap.length) return gap.length >= 4 || gap.includes("\t");
    return gap !== "  " || !/\p{L}[.!?]$/u.test(line.slice(0, start - 2));
  });
}

const isIndentation = ({ start, gap }: Cell) => start === gap.length;

function linesUp(one: Cell, other: Cell): boolean {
  if (isIndentation(one) && isIndentation(other)) return false;
  if (one.gap.includes("\t") && other.gap.includes("\t")) return true;
  const areWide = one.gap.length > 2 && other.gap.length > 2;
  const overlap = one.start < other.end && other.start < one.end;
  return one.start === other.start || one.end === other.end || (areWide && overlap);
}

const mayBeHeading = (line = "") =>
  line.trim() !== "" && line.trimEnd().length <= LONGEST_HEADING && !/[.:!?]\s*$/.test(line);

/** Column names may have only one space between them. */
function standsUnder(heading: string, cells: Cell[]): boolean {
  const words = Array.from(heading.matchAll(/\S+/g), (x) => [x.index, x.index + x[0].length]);
  const isUnder = ({ start, end }: Cell) => words.some(([a, b]) => a === start || b === end);
  return cells.some((x) => x.gap.length > 2 && !isIndentation(x)) && cells.every(isUnder);
}

/** With as many tabs in each line, a tab means "next cell", however long the cells are. */
function tabSizeOf(lines: string[]): number {
  const rows = lines.map((line) => line.split("\t").slice(0, -1)).filter((row) => row.length);
  if (rows.some((row) => row.length !== rows[0]?.length)) return TAB_SIZE;
  return rows.flat().reduce((size, cell) => Math.max(size, widthOf(cell, 1) + 2), TAB_SIZE);
}

export function tablesIn(lines: readonly string[]): Table[] {
  const cells = lines.map(cellsOf);
  const groups: number[][] = [];
  lines.forEach((_, at) => {
    if (!cells[at]?.length) return;
    const last = groups.at(-1)?.at(-1) ?? -Infinity;
    const isNear =
      at - last <= MOST_BETWEEN + 1 &&
      lines.slice(last + 1, at).every((line) => !line.trim() || mayBeHeading(line));
    if (isNear) groups.at(-1)?.push(at);
    else groups.push([at]);
  });
  return groups.flatMap((group) => {
    const own = group.map((at) => cells[at] ?? []);
    const [first = 0, last = 0] = [group[0], group.at(-1)];
    const heading = lines[first - 1] ?? "";
    const isHeaded = mayBeHeading(heading) && standsUnder(heading, own[0] ?? []);
    const isAligned = own.some((row, at) =>
      [own[at - 1], own[at - 2]].some((above) =>
        above?.some((x) => row.some((y) => linesUp(x, y))),
      ),
    );
    if (!isHeaded && !isAligned) return [];
    // The longest row may have one space where the others have a gap, and a rule has none.
    const belongs = (line = "", row: Cell[] = []) =>
      /^[\s|+]*[-=_─]{3}[-=_─|+\s]*$/.test(line) || (mayBeHeading(line) && standsUnder(line, row));
    const from = belongs(heading, own[0]) ? first - 1 : first;
    const to = belongs(lines[last + 1], own.at(-1)) ? last + 2 : last + 1;
    const tabSize = tabSizeOf(lines.slice(from, to));
    const columns = lines
      .slice(from, to)
      .reduce((x, line) => Math.max(x, widthOf(line, tabSize)), 1);
    return [{ from, to, tabSize, columns }];
  });
}
