/** The keys of the words, each over its word's first letter. They don't move the text. */
import { useLayoutEffect, useRef } from "react";
import type { Fragment } from "../fragments";
import type { State } from "../state";
import { keyedWords } from "../wordKeys";
import { unitsBefore } from "./offsets";

const rowsOnPage = () => [...document.querySelectorAll<HTMLElement>(".words")];

const rowOf = (rows: HTMLElement[], [start]: Fragment) =>
  rows.findLast(({ dataset }) => Number(dataset.start) <= start);

function cornerOf(row: HTMLElement | undefined, [start]: Fragment): DOMRect | undefined {
  if (!row?.firstChild) return undefined;
  const range = document.createRange();
  const at = start - Number(row.dataset.start);
  range.setStart(row.firstChild, unitsBefore(row.textContent, at));
  range.setEnd(row.firstChild, unitsBefore(row.textContent, at + 1));
  return range.getBoundingClientRect();
}

export function WordKeys({ state }: { state: State }) {
  const layer = useRef<HTMLDivElement>(null);
  const keyed = keyedWords(state);
  const [first, last] = [keyed[0]?.word, keyed.at(-1)?.word];
  useLayoutEffect(() => {
    const rows = rowsOnPage();
    for (const word of [last, first])
      if (word) rowOf(rows, word)?.closest(".row")?.scrollIntoView({ block: "nearest" });
  }, [first, last]);
  useLayoutEffect(() => {
    const [element, paper] = [layer.current, document.querySelector(".paper")];
    if (!element || !paper) return undefined;
    // It reports once at first, after the rows have made room for their lanes.
    const observer = new ResizeObserver(() => {
      const [rows, origin] = [rowsOnPage(), element.getBoundingClientRect()];
      const corners = keyed.map(({ word }) => cornerOf(rowOf(rows, word), word));
      element.querySelectorAll("kbd").forEach((cap, at) => {
        const { left = 0, top = 0 } = corners[at] ?? {};
        cap.style.translate = `${left - origin.left}px ${top - origin.top}px`;
      });
    });
    observer.observe(paper);
    return () => observer.disconnect();
  });
  return (
    <div ref={layer} className="word-keys" aria-hidden>
      {keyed.map(({ key, word }) => (
        <kbd key={key} className={word === state.wordKeys?.start?.word ? "pressed" : undefined}>
          {key}
        </kbd>
      ))}
    </div>
  );
}
