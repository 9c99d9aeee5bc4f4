/** What the pointer is on, and how a drag is followed. */
import { uncovered } from "./viewport";

export interface Point {
  clientX: number;
  clientY: number;
}

// A drag holds on to the row where it began: the pointer must come this much nearer to another.
const PULL = 3;
const SCROLL_SPEED = 0.4; // pixels a frame, for each pixel that the pointer is beyond the text

export function middleOf(element: Element): number {
  const { top, height } = element.getBoundingClientRect();
  return top + height / 2;
}

const rowsOf = (view: Element) => view.querySelectorAll<HTMLElement>(".row:not(.blank) > .words");

/** The indices of the two rows whose middles a height of the window is between, or else nearest to. */
function around(rows: NodeListOf<HTMLElement>, height: number): [number, number] {
  let [low, high] = [0, rows.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (middleOf(rows.item(middle)) < height) low = middle;
    else high = middle;
  }
  return [low, high];
}

/** The row of words that is nearest to a height of the window. */
export function rowAt(view: Element, height: number, origin?: HTMLElement) {
  const rows = rowsOf(view);
  const distance = (row: HTMLElement) =>
    Math.abs(middleOf(row) - height) / (row === origin ? PULL : 1);
  const candidates = around(rows, height).flatMap((at) => rows[at] ?? []);
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}

/** The rows of words between two heights, and one more on each side. */
export function rowsBetween(view: Element, top: number, bottom: number): HTMLElement[] {
  const rows = rowsOf(view);
  const [[first], [, last]] = [around(rows, top), around(rows, bottom)];
  return Array.from({ length: last + 1 - first }, (_, at) => rows.item(first + at));
}

export interface Follower {
  onMove: (event: MouseEvent) => void;
  onRelease: (event: MouseEvent) => void;
  /** Called last, also when Esc has cancelled the drag. */
  onEnd: () => void;
}

/**
 * Follows the pointer until its button is released, and scrolls while it is above or below the
 * text. It returns a function that cancels the drag.
 */
export function follow({ onMove, onRelease, onEnd }: Follower): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let last: MouseEvent | null = null;
  let frame = requestAnimationFrame(function scroll() {
    frame = requestAnimationFrame(scroll);
    if (!last) return;
    const [top, bottom] = uncovered();
    const beyond = Math.min(last.clientY - top, 0) + Math.max(last.clientY - bottom, 0);
    if (beyond) window.scrollBy(0, beyond * SCROLL_SPEED);
  });
  const end = () => {
    if (listening.signal.aborted) return;
    listening.abort();
    cancelAnimationFrame(frame);
    onEnd();
  };
  const onMouseUp = (event: MouseEvent) => {
    if (event.button !== 0) return;
    try {
      onRelease(event);
    } finally {
      end();
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    end();
  };
  addEventListener("mousemove", (event) => onMove((last = event)), options);
  addEventListener("scroll", () => last && onMove(last), options);
  addEventListener("mouseup", onMouseUp, options);
  addEventListener("keydown", onKeyDown, options);
  addEventListener("contextmenu", end, options);
  addEventListener("blur", end, { signal: listening.signal });
  return end;
}
