/** What of the text is on the screen, so that a key never changes something unseen. */
import type { Fragment } from "../fragments";

const COVERED = 60; // pixels at the top and bottom, under the bars

function inView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const notices = document.querySelector(".pinned:has(> .notice)")?.clientHeight ?? 0;
  return bottom > 2 * COVERED && top < window.innerHeight - COVERED - notices;
}

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];

export function focusIsOutOfView(): boolean {
  const rows = all(".row.has-focus");
  return rows.length > 0 && !rows.some(inView);
}

export function showFocus() {
  document.querySelector(".row.has-focus")?.scrollIntoView({ block: "nearest" });
}

export const firstKeyInView = () =>
  all(".row:has(.piece)").find(inView)?.querySelector<HTMLElement>(".piece")?.dataset.key;

export const firstOffsetInView = () => Number(all(".words").find(inView)?.dataset.start ?? 0);

export const drawnRows = () =>
  all(".words").map(({ dataset }): Fragment => [Number(dataset.start), Number(dataset.end)]);

let isChanging = false;
export const isKeptStill = () => isChanging;

/** Makes a change, and scrolls by as much as that has pushed the words at a height of the window. */
export function keepingStill(view: HTMLElement, height: number, change: () => void) {
  const rows = [...view.querySelectorAll(".words")];
  const row = rows.findLast((words) => words.getBoundingClientRect().top <= height);
  const before = row?.getBoundingClientRect().top ?? 0;
  isChanging = true;
  try {
    change();
  } finally {
    isChanging = false;
  }
  const pushed = (row?.getBoundingClientRect().top ?? 0) - before;
  const page = view.closest("main");
  if (!pushed || !page) return;
  // A short page has no room to scroll until it is given some.
  page.style.minHeight = `${window.innerHeight - page.getBoundingClientRect().top + pushed}px`;
  window.scrollBy(0, pushed);
}
