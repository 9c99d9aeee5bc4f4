/** The one translation between the DOM, which counts UTF-16 units, and offsets in code points. */
import type { Fragment } from "../fragments";

export function unitsBefore(text: string, codePoints: number): number {
  return Array.from(text).slice(0, codePoints).join("").length;
}

export function codePointsBefore(text: string, units: number): number {
  return Array.from(text.slice(0, units)).length;
}

/** What is selected within `view`, whose rows of text each say where they start. */
export function selectedFragment(view: Element): Fragment | null {
  const selection = window.getSelection();
  if (!selection?.rangeCount) return null;
  const range = selection.getRangeAt(0);
  const rows = [...view.querySelectorAll<HTMLElement>("[data-start]")].filter(
    (row) => row.firstChild && range.intersectsNode(row.firstChild),
  );
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return null;
  const offset = (row: HTMLElement, node: Node, units: number, otherwise: number) =>
    Number(row.dataset.start) +
    codePointsBefore(row.textContent, node === row.firstChild ? units : otherwise);
  return [
    offset(first, range.startContainer, range.startOffset, 0),
    offset(last, range.endContainer, range.endOffset, Infinity),
  ];
}

/** Where a stretch of a row is drawn, in pixels from the row's left. Offsets are the row's own. */
export function pixelsOf(row: HTMLElement, [start, end]: Fragment): [number, number] {
  if (!row.firstChild) return [0, 0];
  const range = document.createRange();
  range.setStart(row.firstChild, unitsBefore(row.textContent, start));
  range.setEnd(row.firstChild, unitsBefore(row.textContent, end));
  const { left, right } = range.getBoundingClientRect();
  const origin = row.getBoundingClientRect().left;
  return [left - origin, right - origin];
}
