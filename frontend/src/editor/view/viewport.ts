/** What of the text is on the screen, so that a key never changes something unseen. */
const COVERED = 60; // pixels at the top and bottom, under the bars

function inView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 2 * COVERED && top < window.innerHeight - COVERED;
}

const focusedRows = () => [...document.querySelectorAll(".row.has-focus")];

export function focusIsOutOfView(): boolean {
  const rows = focusedRows();
  return rows.length > 0 && !rows.some(inView);
}

export function showFocus() {
  focusedRows()[0]?.scrollIntoView({ block: "nearest" });
}

export function firstKeyInView(): string | undefined {
  return [...document.querySelectorAll<HTMLElement>(".piece")].find(inView)?.dataset.key;
}
