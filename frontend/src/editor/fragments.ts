/** Fragments of a text. A text is its code points, and offsets are half-open indices into them. */
import { isInAWord, isJoined, isWordByItself } from "./wordBoundaries";

export type Characters = readonly string[];
export type Fragment = readonly [start: number, end: number];

// As Python has them, since the server and brat judge by that.
/* oxlint-disable no-control-regex */
const BLANK = /[^\S\ufeff]|[\x1c-\x1f\x85]/;
const LINE_END = /[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;
/* oxlint-enable no-control-regex */
const STOP = /[,.;:!?]/;

export const isBlank = (character = "") => BLANK.test(character);
export const isLineEnd = (character = "") => LINE_END.test(character);

/** The same cover in one spelling: in order, trimmed, joined across blanks, split at line ends. */
export function tidy(text: Characters, fragments: readonly Fragment[]): Fragment[] {
  const pieces: [number, number][] = [];
  for (const [start, end] of fragments.toSorted((a, b) => a[0] - b[0])) {
    for (let at = start; at < end; at++) {
      const last = pieces.at(-1);
      if (isBlank(text[at]) || (last && at < last[1])) continue;
      if (last && onlySpaces(text, last[1], at)) last[1] = at + 1;
      else pieces.push([at, at + 1]);
    }
  }
  return pieces;
}

function onlySpaces(text: Characters, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (!isBlank(text[at]) || isLineEnd(text[at])) return false;
  return true;
}

function widened(text: Characters, [start, end]: Fragment): Fragment {
  while (isJoined(text, start)) start--;
  while (isJoined(text, end)) end++;
  return [start, end];
}

/** A rough selection as whole words, without the blanks and stops that it caught at its ends. */
export function snapped(text: Characters, [from, to]: Fragment): Fragment {
  if (from === to) {
    const at = [from, from - 1].find((near) => isInAWord(text, near));
    return at === undefined ? [from, to] : widened(text, [at, at + 1]);
  }
  const isCaught = (at: number) =>
    isBlank(text[at]) || (STOP.test(text[at] ?? "") && !isInAWord(text, at));
  while (from < to && isCaught(from)) from++;
  while (from < to && isCaught(to - 1)) to--;
  return from === to ? [from, to] : widened(text, [from, to]);
}

/** With `piece` added; or taken away, if the fragments cover all of it already. */
export function toggled(text: Characters, fragments: readonly Fragment[], piece: Fragment) {
  const more = tidy(text, [...fragments, piece]);
  if (String(more) !== String(tidy(text, fragments))) return more;
  const remaining = fragments.flatMap(([start, end]): Fragment[] => [
    [start, Math.min(end, piece[0])],
    [Math.max(start, piece[1]), end],
  ]);
  return tidy(text, remaining);
}

export const overlap = (one: readonly Fragment[], other: readonly Fragment[]) =>
  one.some(([a, b]) => other.some(([c, d]) => a < d && c < b));

/** More than blanks lie between them. */
export const hasGap = (text: Characters, fragments: readonly Fragment[]) =>
  fragments.length > 1 &&
  tidy(text, fragments).some(
    ([start], at, all) => !text.slice(all[at - 1]?.[1] ?? start, start).every((c) => isBlank(c)),
  );

/** The nearest word that starts at or after an offset, or ends at or before it. */
export function wordFrom(text: Characters, offset: number, by: 1 | -1): Fragment | null {
  for (let at = by > 0 ? offset : offset - 1; at >= 0 && at < text.length; at += by) {
    if (isInAWord(text, at) || isWordByItself(text[at])) return widened(text, [at, at + 1]);
  }
  return null;
}

export type Edge = "start" | "end";

/** With the first or the last edge a word further out or in. Nothing is left of a single word. */
export function nudged(
  text: Characters,
  fragments: readonly Fragment[],
  edge: Edge,
  by: 1 | -1,
): Fragment[] {
  const whole = tidy(text, fragments);
  const from = edge === "start" ? whole[0]?.[0] : whole.at(-1)?.[1];
  if (from === undefined) return [];
  const [near, far] = by > 0 ? ([0, 1] as const) : ([1, 0] as const);
  const word = wordFrom(text, from, by);
  if ((edge === "end") === by > 0) {
    return word ? tidy(text, [...whole, by > 0 ? [from, word[1]] : [word[0], from]]) : whole;
  }
  // An edge that is on a bracket or a stop moves to the word beside it.
  const isOnWord = word && (word[near] - from) * by <= 0;
  const to = (isOnWord ? wordFrom(text, word[far], by) : word)?.[near];
  if (to === undefined) return [];
  return tidy(
    text,
    whole.map(([a, b]): Fragment => (by > 0 ? [Math.max(a, to), b] : [a, Math.min(b, to)])),
  );
}

/**
 * With the edge that is at `from` dragged to `to`, and on to the word's end unless `isExact`.
 * It is null if that leaves nothing of the edge's fragment.
 */
export function withEdgeMoved(
  text: Characters,
  fragments: readonly Fragment[],
  { edge, from, to, isExact }: { edge: Edge; from: number; to: number; isExact: boolean },
): Fragment[] | null {
  const old = fragments.find(([start, end]) => (edge === "start" ? start : end) === from);
  if (!old) return null;
  const rough: Fragment = edge === "start" ? [to, old[1]] : [old[0], to];
  if (rough[0] >= rough[1]) return null;
  const [start, end] = isExact ? rough : snapped(text, rough);
  const moved = tidy(text, [edge === "start" ? [start, old[1]] : [old[0], end]]);
  if (start === end || !moved.length) return null;
  return tidy(text, [...fragments.filter((fragment) => fragment !== old), ...moved]);
}

/** "muscle fatigue", and "hypokalemia" for two parts of a word. The server's `words_at` agrees. */
export function asPhrase(text: Characters, fragments: readonly Fragment[]): string {
  return tidy(text, fragments)
    .map(([start, end], index, all) => {
      const before = all[index - 1];
      return (before ? joint(text, before[1], start) : "") + text.slice(start, end).join("");
    })
    .join("");
}

/** What stands for the gap between two offsets. */
function joint(text: Characters, end: number, start: number): string {
  const around = (at: number) => (text[at - 1] ?? " ") + (text[at] ?? " ");
  const isInsideAWord = (at: number) => /^\p{L}{2}$/u.test(around(at));
  const hangs = /^[-\u2010\u2011]\p{L}$/u.test(around(start));
  if (isInsideAWord(start) || (hangs && isInsideAWord(end))) return "";
  if (hangs && /^\p{L}[-\u2010\u2011]$/u.test(around(end))) return "-";
  return /^[\u3040-\u30ff\u3400-\u9fff]{2}$/.test(`${text[end - 1]}${text[start]}`) ? "" : " ";
}

/** "muscle … fatigue" */
export function inWords(text: Characters, fragments: readonly Fragment[]): string {
  return tidy(text, fragments)
    .map(([start, end], index, all) => {
      const gap = text.slice(all[index - 1]?.[1] ?? start, start);
      return (gap.every((c) => isBlank(c)) ? " " : " … ") + text.slice(start, end).join("");
    })
    .join("")
    .trim();
}
