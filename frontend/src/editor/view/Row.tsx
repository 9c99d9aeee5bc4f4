/** One row of text, with its mentions in lanes below it. A thread joins a mention's fragments. */
import { memo, useLayoutEffect, useRef, useState } from "react";
import { tinted } from "../../shell/LabelChip";
import type { Fragment } from "../fragments";
import { attributesOf, isDoubtful, isFlagged } from "../items";
import type { Item } from "../state";
import { lanesFor, type Piece } from "./layout";
import { measurer } from "./measuring";
import { pixelsOf } from "./offsets";
import type { ViewProps } from "./props";
import { isKeptStill } from "./viewport";

const LANE = 22; // pixels, as are these
const OVERHANG = 12;
const SPACING = 3;
const TAG_PADDING = 10;
let measureTag: ((piece: string) => number) | undefined;

interface Props extends Pick<ViewProps, "colours" | "hovered" | "onHover"> {
  start: number;
  end: number;
  text: string;
  pieces: readonly Piece[];
  focus: string | null;
  /** The word cursor, in offsets from the row's start. */
  selectedFrom: number;
  selectedTo: number;
  /** The keys act here. */
  hasFocus: boolean;
}

interface Placed {
  item: Item;
  bars: Fragment[];
  thread: Fragment;
  tag: string;
  tagLeft: number;
  /** All of the thread and the tag. */
  stretch: Fragment;
}

function place(row: HTMLElement, { item, bars, fromAbove, goesOn }: Piece): Placed {
  measureTag ??= measurer(`600 11px ${getComputedStyle(document.body).fontFamily}`);
  const drawn = bars.map((bar) => pixelsOf(row, bar)).sort((a, b) => a[0] - b[0]);
  const textEnd = pixelsOf(row, [0, Infinity])[1];
  const left = fromAbove ? -OVERHANG : (drawn[0]?.[0] ?? textEnd);
  const right = goesOn ? textEnd + OVERHANG : Math.max(left, ...drawn.map(([, end]) => end));
  const mark = item.mention ? (isFlagged(item) ? " ⚑" : "") : isDoubtful(item) ? "??" : "?";
  const tag = drawn.length
    ? [item.label, attributesOf(item)].filter(Boolean).join(" · ") + mark
    : "";
  const width = tag ? measureTag(tag) + TAG_PADDING : 0;
  const tagLeft = Math.max(Math.min(drawn[0]?.[0] ?? right, row.clientWidth + OVERHANG - width), 0);
  const stretch: Fragment = [Math.min(left, tagLeft), Math.max(right, tagLeft + width) + SPACING];
  return { item, bars: drawn, thread: [left, right], tag, tagLeft, stretch };
}

const NOTHING = { placed: [] as Placed[], lanes: [] as number[], room: 1 };

const across = ([left, right]: Fragment, origin = 0) => ({
  left: left - origin,
  width: Math.max(right - left, 2),
});

export const Row = memo(function Row(props: Props) {
  const { start, end, text, pieces, focus, hovered, hasFocus, colours, onHover } = props;
  const { selectedFrom, selectedTo } = props;
  const row = useRef<HTMLDivElement>(null);
  const [{ placed, lanes, room }, setDrawn] = useState(NOTHING);
  useLayoutEffect(() => {
    const element = row.current;
    if (!element) return;
    const now = pieces.map((piece) => place(element, piece));
    const lanes = lanesFor(now.map(({ stretch }) => stretch));
    // Under the pointer a row keeps its room: the top of a page can't scroll to make up for less.
    const [needed, keeps] = [Math.max(0, ...lanes) + 1, isKeptStill()];
    setDrawn(({ room }) => ({ placed: now, lanes, room: keeps ? Math.max(room, needed) : needed }));
  }, [pieces]);
  const [cursor, setCursor] = useState<Fragment | null>(null);
  useLayoutEffect(() => {
    const element = row.current;
    setCursor(element && selectedTo ? pixelsOf(element, [selectedFrom, selectedTo]) : null);
  }, [selectedFrom, selectedTo]);
  const blank = !text.trim() && !placed.length;

  return (
    <div className={`row ${hasFocus ? "has-focus" : ""} ${blank ? "blank" : ""}`}>
      {placed
        .filter(({ item }) => item.key === focus || item.key === hovered)
        .flatMap(({ item, bars }) =>
          bars.map((bar, index) => (
            <span
              key={`${item.key} ${index}`}
              className={`glow tinted ${item.key === focus ? "focused" : ""}`}
              style={{ ...across(bar), ...tinted(colours.get(item.label)) }}
            />
          )),
        )}
      {cursor && <span className="cursor" style={across(cursor)} />}
      <div ref={row} className="words" data-start={start} data-end={end}>
        {text}
      </div>
      <div className="lanes" aria-hidden style={{ height: blank ? 0 : LANE * room }}>
        {placed.map(({ item, bars, thread, tag, tagLeft, stretch }, index) => (
          <div
            key={item.key}
            data-key={item.key}
            className={`piece tinted ${item.mention ? "annotation" : "suggestion"} ${isDoubtful(item) ? "doubtful" : ""} ${item.key === focus ? "focused" : ""}`}
            style={{
              ...across(stretch),
              top: LANE * (lanes[index] ?? 0),
              ...tinted(colours.get(item.label)),
            }}
            onMouseEnter={() => onHover(item.key)}
            onMouseLeave={() => onHover(null)}
          >
            <span className="thread" style={across(thread, stretch[0])} />
            {bars.map((bar, position) => (
              <span key={position} className="bar" style={across(bar, stretch[0])} />
            ))}
            {tag && (
              <span className="tag" style={{ left: tagLeft - stretch[0] }}>
                {tag}
              </span>
            )}
          </div>
        ))}
      </div>
    </div>
  );
});
