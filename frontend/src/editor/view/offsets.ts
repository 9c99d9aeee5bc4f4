/** The one translation between the DOM, which counts UTF-16 units, and offsets in code points. */
import type { Edge, Fragment } from "../fragments";

const SURROGATE = /[\ud800-\udfff]/;

export function unitsBefore(text: string, codePoints: number): number {
  if (!SURROGATE.test(text)) return Math.min(codePoints, text.length);
  return Array.from(text).slice(0, codePoints).join("").length;
}

export function codePointsBefore(text: string, units: number): number {
  return Array.from(text.slice(0, units)).length;
}

let range: Range | undefined; // one for all, since the browser keeps each range up to date

function boxesOf(row: HTMLElement, [start, end]: Fragment): DOMRect[] {
  if (!row.firstChild) return [];
  range ??= document.createRange();
  range.setStart(row.firstChild, start);
  range.setEnd(row.firstChild, end);
  return [...range.getClientRects()];
}

/**
 * Where a stretch of a row is drawn, in pixels from the side on which the row starts. It is in
 * several places if it runs both ways, as a Hebrew phrase with an English word may.
 */
export function pixelsOf(row: HTMLElement, [start, end]: Fragment): Fragment[] {
  const text = row.textContent;
  const boxes = boxesOf(row, [unitsBefore(text, start), unitsBefore(text, end)]);
  const frame = row.getBoundingClientRect();
  const stretches = (boxes.some((x) => x.width) ? boxes.filter((x) => x.width) : boxes.slice(0, 1))
    .map(({ left, right }): [number, number] =>
      row.dir === "rtl"
        ? [frame.right - right, frame.right - left]
        : [left - frame.left, right - frame.left],
    )
    .sort((a, b) => a[0] - b[0]);
  const joined: [number, number][] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    if (last && stretch[0] - last[1] < 1) last[1] = Math.max(last[1], stretch[1]);
    else joined.push(stretch);
  }
  return joined;
}

/** What is drawn as one character, with the window's x of the sides where it starts and ends. */
interface Glyph {
  units: Fragment;
  start: number;
  end: number;
}

const clusters = new Intl.Segmenter();

/** Of clusters that follow each other in the row. */
function glyphsOf(row: HTMLElement, run: Iterable<Intl.SegmentData>): Glyph[] {
  const boxes = Array.from(run).flatMap((cluster) => {
    const units: Fragment = [cluster.index, cluster.index + cluster.segment.length];
    const box = boxesOf(row, units).find(({ width }) => width);
    return box ? [{ units, left: box.left, right: box.right }] : [];
  });
  const meet = (a = NaN, b = NaN) => Math.abs(a - b) < 1.1;
  return boxes.map(({ units, left, right }, at) => {
    // A character runs the way in which its neighbours in the text lie.
    const [before, after] = [boxes[at - 1], boxes[at + 1]];
    const runsLeft = meet(after?.right, left) || meet(before?.left, right);
    const runsRight = meet(after?.left, right) || meet(before?.right, left);
    const isReversed = runsLeft === runsRight ? row.dir === "rtl" : runsLeft;
    return { units, start: isReversed ? right : left, end: isReversed ? left : right };
  });
}

/** Where a fragment's edge is drawn, as `pixelsOf` counts, and whether the fragment lies beyond it. */
export function edgeOf(row: HTMLElement, offset: number, edge: Edge) {
  const units = unitsBefore(row.textContent, offset);
  const all = clusters.segment(row.textContent);
  const own = all.containing(edge === "start" ? units : units - 1);
  if (!own) return null;
  const run = [all.containing(own.index - 1), own, all.containing(own.index + own.segment.length)];
  const drawn = run.filter((cluster) => cluster !== undefined);
  const glyph = glyphsOf(row, drawn).find((x) => x.units[0] === own.index);
  if (!glyph) return null;
  const frame = row.getBoundingClientRect();
  const along = (x: number) => (row.dir === "rtl" ? frame.right - x : x - frame.left);
  const at = along(glyph[edge]);
  return { at, opens: at < along((glyph.start + glyph.end) / 2) };
}

/** The text's offset that is nearest to the window's `x` in a row, and the word that is there. */
export function offsetAt(row: HTMLElement, x: number): { offset: number; word: Fragment } {
  const text = row.textContent;
  const inText = (units: number) => Number(row.dataset.start) + codePointsBefore(text, units);
  const distance = ({ start, end }: Glyph) =>
    Math.max(Math.min(start, end) - x, x - Math.max(start, end));
  const [glyph] = glyphsOf(row, clusters.segment(text)).sort((a, b) => distance(a) - distance(b));
  if (!glyph) return { offset: inText(0), word: [inText(0), inText(0)] };
  const isAtStart = Math.abs(x - glyph.start) < Math.abs(x - glyph.end);
  // The browser's dictionary knows the words of scripts that have no blanks.
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  const { index = 0, segment = "" } = words.containing(glyph.units[0]) ?? {};
  const isUnspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(segment);
  const [from, to] = isUnspaced ? [index, index + segment.length] : glyph.units;
  return { offset: inText(glyph.units[isAtStart ? 0 : 1]), word: [inText(from), inText(to)] };
}
