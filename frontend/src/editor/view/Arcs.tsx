/** Links as labelled arcs over the text. Only those with an end on the screen are drawn. */
import { type RefObject, useLayoutEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { linksAt, linksIn } from "../links";
import { pageOf } from "../suggestedDetails";
import { arcsOn, type Drawing, type Scene } from "./arcLayout";
import { classes } from "./classes";
import { headOf, pathOf } from "./curves";

interface Props extends Scene {
  view: RefObject<HTMLElement | null>;
  /** It changes whenever the text is laid out anew. */
  layout: unknown;
}

const NONE: Drawing = { arcs: [], letters: [] };
const LEADING = 3; // pixels of a row's box, above and below, in which there are no letters

export function Arcs({ view, state, items, lettering, tether, layout }: Props) {
  const [{ focus, showsAllLinks }, { work }] = [state, pageOf(state)];
  const links = useMemo(() => {
    if (showsAllLinks) return linksIn(work);
    return focus ? linksAt(work, focus) : [];
  }, [work, focus, showsAllLinks]);
  const isIdle = !links.length && !tether;
  const [{ arcs, letters }, setDrawing] = useState(NONE);
  useLayoutEffect(() => {
    const element = view.current;
    if (!element || isIdle) return;
    // Rows place their tags after this effect, and the next frame is painted after its callbacks.
    let frame = 0;
    const redraw = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() =>
        flushSync(() => setDrawing(arcsOn(element, links, { state, items, lettering, tether }))),
      );
    };
    redraw();
    const listening = new AbortController();
    for (const kind of ["scroll", "resize"]) addEventListener(kind, redraw, listening);
    return () => {
      listening.abort();
      cancelAnimationFrame(frame);
    };
  }, [view, links, isIdle, state, items, lettering, tether, layout]);

  if (isIdle) return null;
  return (
    <>
      <svg className="arcs behind" aria-hidden>
        {arcs.map(({ curve, kind, isSuggested }, at) => (
          <path
            key={at}
            className={classes(`arc ${kind}`, { suggested: isSuggested })}
            d={pathOf(curve)}
          />
        ))}
        {letters.map(({ left, right, top, bottom }, at) => (
          <rect
            key={at}
            className="veil"
            x={left}
            y={top + LEADING}
            width={right - left}
            height={Math.max(bottom - top - 2 * LEADING, 0)}
          />
        ))}
      </svg>
      <svg className="arcs" aria-hidden>
        {arcs.map(
          ({ curve, kind, hasHead }, at) =>
            hasHead && <polygon key={at} className={kind} points={headOf(curve)} />,
        )}
        {arcs.map(
          ({ label, kind }, at) =>
            label && (
              <g
                key={at}
                className={`arc-label ${kind}`}
                transform={`translate(${label.box.left} ${label.box.top})`}
              >
                <rect
                  width={label.box.right - label.box.left}
                  height={label.box.bottom - label.box.top}
                  rx={4}
                />
                <text x={4} y={(label.box.bottom - label.box.top) / 2}>
                  {label.words}
                </text>
              </g>
            ),
        )}
      </svg>
    </>
  );
}
