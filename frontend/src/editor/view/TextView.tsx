/** The document's text with its mentions, and the mouse gestures on it. */
import { type MouseEvent, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { draw, toggleFragment } from "../commands";
import { focusAt } from "../focus";
import { snapped } from "../fragments";
import { piecesByRow, wrap } from "./layout";
import { measurer } from "./measuring";
import { selectedFragment } from "./offsets";
import type { ViewProps } from "./props";
import { Row } from "./Row";
import { showFocus } from "./viewport";

export function TextView({ state, items, colours, hovered, onHover, run }: ViewProps) {
  const view = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [font, setFont] = useState("");
  useLayoutEffect(() => {
    const element = view.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const { fontSize, fontFamily } = getComputedStyle(element);
      setFont(`${fontSize} ${fontFamily}`);
      setWidth(element.clientWidth);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { text, focus } = state;
  const rows = useMemo(() => (width ? wrap(text, width, measurer(font)) : []), [text, width, font]);
  const pieces = useMemo(() => piecesByRow(rows, items), [rows, items]);

  useEffect(() => {
    showFocus();
  }, [focus, rows]);

  const finishGesture = (event: globalThis.MouseEvent) => {
    const selected = view.current && selectedFragment(view.current);
    if (!selected) return;
    const piece = event.altKey ? selected : snapped(text, selected);
    const clicked = selected[0] === selected[1];
    if (state.work.status !== "open") {
      if (clicked) run(focusAt(selected[0]));
      return; // the selection stays, to be copied
    }
    if (focus && (event.shiftKey || state.extending)) {
      if (event.detail < 2) run(toggleFragment(piece));
    } else if (clicked) run(focusAt(selected[0]));
    else if (event.detail < 3) run(draw(piece));
    window.getSelection()?.removeAllRanges();
  };
  const startGesture = (event: MouseEvent) => {
    if (event.button !== 0 || (event.target as Element).closest(".piece")) return;
    // With Shift, the browser would extend whatever was selected before.
    window.getSelection()?.removeAllRanges();
    window.addEventListener("mouseup", finishGesture, { once: true });
  };

  return (
    <section
      className={`paper card ${state.extending ? "extending" : ""}`}
      aria-label="Text"
      onMouseDown={startGesture}
    >
      <div ref={view}>
        {rows.map(([start, end], index) => {
          const own = pieces[index] ?? [];
          const here = (key: string | null) => (own.some((p) => p.item.key === key) ? key : null);
          return (
            <Row
              key={`${start} ${end}`}
              start={start}
              text={text.slice(start, end).join("")}
              pieces={own}
              focus={here(focus)}
              hovered={here(hovered)}
              colours={colours}
              onHover={onHover}
              run={run}
            />
          );
        })}
        {!text.length && <p className="quiet">This document is empty.</p>}
      </div>
    </section>
  );
}
