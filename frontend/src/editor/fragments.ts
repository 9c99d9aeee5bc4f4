/** Fragments of a text. A text is its code points, and offsets are half-open indices into them. */
export type Characters = readonly string[];
export type Fragment = readonly [start: number, end: number];

// As Python has them, since the server and brat judge by that.
/* oxlint-disable no-control-regex */
const BLANK = /[^\S\ufeff]|[\x1c-\x1f\x85]/;
const LINE_END = /[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;
/* oxlint-enable no-control-regex */
// Scripts that put no blank between words have nothing to snap to.
const IN_A_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]/u;
const CONTRACTION = /^['’](?:[tsmd]|re|ve|ll)(?!\p{L})/iu;
const STOP = /[,.;:!?]/;

export const isBlank = (character = "") => BLANK.test(character);
export const isLineEnd = (character = "") => LINE_END.test(character);

/** The apostrophe of "can't" is in a word too: cut there, it would mean the opposite. */
function inAWord(text: Characters, at: number): boolean {
  const onward = () => text.slice(at, at + 4).join("");
  const joins = () => IN_A_WORD.test(text[at - 1] ?? "") && CONTRACTION.test(onward());
  return IN_A_WORD.test(text[at] ?? "") || joins();
}

function trimmed(text: Characters, [start, end]: Fragment, drop = isBlank): Fragment {
  while (start < end && drop(text[start])) start++;
  while (start < end && drop(text[end - 1])) end--;
  return [start, end];
}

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

/** A rough selection as whole words, without the blanks and stops that it caught at its ends. */
export function snapped(text: Characters, selection: Fragment): Fragment {
  const caught = (character = "") =>
    selection[0] < selection[1] && (isBlank(character) || STOP.test(character));
  let [start, end] = trimmed(text, selection, caught);
  if (start === end && selection[0] < selection[1]) return [start, end];
  const point = start === end;
  while ((point || inAWord(text, start)) && inAWord(text, start - 1)) start--;
  while ((point || inAWord(text, end - 1)) && inAWord(text, end)) end++;
  return [start, end];
}

/** With `piece` added; or taken away, if the fragments cover all of it already. */
export function toggled(text: Characters, fragments: readonly Fragment[], piece: Fragment) {
  const widened = tidy(text, [...fragments, piece]);
  if (String(widened) !== String(tidy(text, fragments))) return widened;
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
    if (inAWord(text, at)) return snapped(text, [at, at + 1]);
    if (/[\p{L}\p{So}%]/u.test(text[at] ?? "")) return [at, at + 1];
  }
  return null;
}

/** With the first or the last edge a word further out or in. Nothing is left of a single word. */
export function nudged(
  text: Characters,
  fragments: readonly Fragment[],
  edge: "start" | "end",
  by: 1 | -1,
): Fragment[] {
  const whole = tidy(text, fragments);
  const from = edge === "start" ? whole[0]?.[0] : whole.at(-1)?.[1];
  if (from === undefined) return [];
  const past = (at: number, word: boolean) => {
    const next = () => (by > 0 ? at : at - 1);
    while (text[next()] !== undefined && inAWord(text, next()) === word) at += by;
    return at;
  };
  const stretch = (to: number): Fragment => (by > 0 ? [from, to] : [to, from]);
  if ((edge === "end") === by > 0) {
    const [near, far] = [past(from, false), past(past(from, false), true)];
    // Where words have no blanks between them, a character counts as one.
    const unspaced = text.slice(...stretch(near)).some((c) => /\p{L}/u.test(c));
    if (!unspaced && near === far) return whole;
    return tidy(text, [...whole, stretch(unspaced ? from + by : far)]);
  }
  const isLetter = (at: number) => /\p{L}/u.test(text[by > 0 ? at : at - 1] ?? "");
  let to = past(from, true);
  if (to === from) to += by;
  while (text[by > 0 ? to : to - 1] !== undefined && to === past(to, true) && !isLetter(to))
    to += by;
  const [start, end] = stretch(to);
  return tidy(
    text,
    whole.map(([a, b]): Fragment => (by > 0 ? [Math.max(a, end), b] : [a, Math.min(b, start)])),
  );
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
