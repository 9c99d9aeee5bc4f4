/** What of the text is on the screen, so that a key never changes something unseen. */
import type { Fragment } from "../fragments";

/** The window's heights between which no bar covers the text. */
export function uncovered(): Fragment {
  const box = (selector: string) => document.querySelector(selector)?.getBoundingClientRect();
  const notices = document.querySelector(".pinned > .notice")?.parentElement?.clientHeight ?? 0;
  return [
    (box(".above-text") ?? box(".top"))?.bottom ?? 0,
    (box(".hints")?.top ?? window.innerHeight) - notices,
  ];
}

/** Tells whether at least half of a row's words can be seen. */
function inView(): (row: Element) => boolean {
  const [from, to] = uncovered();
  return (row) => {
    const { top, height } = (row.querySelector(".words") ?? row).getBoundingClientRect();
    return from < top + height / 2 && top + height / 2 < to;
  };
}

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];

export function focusIsOutOfView(): boolean {
  const rows = all(".row.has-focus");
  return rows.length > 0 && !rows.some(inView());
}

export function showFocus() {
  document.querySelector(".row.has-focus")?.scrollIntoView({ block: "nearest" });
}

export const firstKeyInView = () =>
  all(".row:has(.piece)").find(inView())?.querySelector<HTMLElement>(".piece")?.dataset.key;

export const firstOffsetInView = () => Number(all(".words").find(inView())?.dataset.start ?? 0);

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

/** For a change that nobody asked for. The focused words stay where they are, or else the first. */
export function keepingFocusStill(change: () => void) {
  const view = document.querySelector<HTMLElement>(".sheet");
  const row = all(".row.has-focus .words").find(inView()) ?? all(".words").find(inView());
  if (view && row) keepingStill(view, row.getBoundingClientRect().top, change);
  else change();
}
