/** The document's text with its mentions, and the mouse gestures on it. */
import { type MouseEvent, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { type Command, toggleFragment } from "../commands";
import { selectionOf } from "../cursor";
import { focusAt, focusOn } from "../focus";
import { type Fragment, snapped } from "../fragments";
import { shareHead, takePiece } from "../alternatives";
import type { State } from "../state";
import { piecesByRow, wrap } from "./layout";
import { measurer } from "./measuring";
import { selectedFragment } from "./offsets";
import type { ViewProps } from "./props";
import { Row } from "./Row";
import { isKeptStill, keepingStill, showFocus } from "./viewport";

const BLOCK = 16; // rows

function commandFor(
  event: globalThis.MouseEvent,
  selected: Fragment,
  state: State,
): Command | null {
  const piece = event.altKey ? selected : snapped(state.text, selected);
  const clicked = selected[0] === selected[1];
  if (state.work.status !== "open") return clicked ? focusAt(selected[0]) : null;
  const shares = event.ctrlKey || event.metaKey;
  if (state.focus && (event.shiftKey || shares || state.armed)) {
    const command = shares ? shareHead : event.shiftKey ? toggleFragment : takePiece;
    return event.detail < 2 ? command(piece) : null;
  }
  if (clicked) return focusAt(selected[0]);
  return event.detail < 3 ? takePiece(piece) : null;
}

export function TextView({ state, items, colours, hovered, onHover, run }: ViewProps) {
  const view = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [font, setFont] = useState("");
  useLayoutEffect(() => {
    const element = view.current;
    if (!element) return;
    const measure = () => {
      const { fontSize, fontFamily } = getComputedStyle(element);
      setFont(`${fontSize} ${fontFamily}`);
      setWidth(element.clientWidth);
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { text, focus, cursor } = state;
  const rows = useMemo(() => (width ? wrap(text, width, measurer(font)) : []), [text, width, font]);
  const texts = useMemo(() => rows.map((row) => text.slice(...row).join("")), [text, rows]);
  const pieces = useMemo(() => piecesByRow(rows, items), [rows, items]);

  useEffect(() => {
    if (!isKeptStill()) showFocus();
  }, [focus, cursor, rows]);
  const runStill = (event: { clientY: number }, command: Command) => {
    if (!view.current) return;
    keepingStill(view.current, event.clientY, () =>
      flushSync(() =>
        run((before) => command(before.cursor ? { ...before, cursor: null } : before)),
      ),
    );
  };

  const finishGesture = (event: globalThis.MouseEvent) => {
    const selected = view.current && selectedFragment(view.current);
    const command = selected && commandFor(event, selected, state);
    if (command) runStill(event, command);
    // In a finished document the selection stays, to be copied.
    if (state.work.status === "open") window.getSelection()?.removeAllRanges();
  };
  const startGesture = (event: MouseEvent) => {
    if (event.button !== 0) return;
    const key = (event.target as Element).closest<HTMLElement>(".piece")?.dataset.key;
    if (key) {
      event.preventDefault();
      return runStill(event, focusOn(key));
    }
    // With Shift, the browser would extend whatever was selected before.
    window.getSelection()?.removeAllRanges();
    window.addEventListener("mouseup", finishGesture, { once: true });
  };

  const [from, to] = cursor ? selectionOf(cursor) : [0, 0];
  const drawn = rows.map(([start, end], index) => {
    const own = pieces[index] ?? [];
    const here = (key: string | null) => (own.some((p) => p.item.key === key) ? key : null);
    const isSelected = from < end && start < to;
    return (
      <Row
        key={`${start} ${end}`}
        start={start}
        end={end}
        text={texts[index] ?? ""}
        pieces={own}
        focus={here(focus)}
        hovered={here(hovered)}
        selectedFrom={isSelected ? Math.max(from - start, 0) : 0}
        selectedTo={isSelected ? to - start : 0}
        hasFocus={cursor ? start <= cursor.head[0] && cursor.head[0] < end : !!here(focus)}
        colours={colours}
        onHover={onHover}
      />
    );
  });
  return (
    <section
      className={`paper card ${state.armed ? "armed" : ""}`}
      aria-label="Text"
      onMouseDown={startGesture}
    >
      <div ref={view}>
        {Array.from({ length: Math.ceil(rows.length / BLOCK) }, (_, at) => (
          <div key={at} className="block">
            {drawn.slice(at * BLOCK, (at + 1) * BLOCK)}
          </div>
        ))}
        {!text.length && <p className="quiet">This document is empty.</p>}
      </div>
    </section>
  );
}
