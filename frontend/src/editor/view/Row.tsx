/** One row of text, with its mentions in lanes below it. A thread joins a mention's fragments. */
import { type CSSProperties, Fragment as Group, memo } from "react";
import { useLayoutEffect, useRef, useState } from "react";
import { tinted } from "../../shell/LabelChip";
import type { Fragment } from "../fragments";
import { isDoubtful } from "../items";
import type { Item } from "../state";
import { isUnsure } from "../suggestedDetails";
import { classes } from "./classes";
import type { Piece, TextRow } from "./layout";
import { pixelsOf } from "./offsets";
import { type Handle, handlesOf, type Lettering, placed, type Placed } from "./placing";
import type { ViewProps } from "./props";
import { inFull } from "./tags";
import { isKeptStill } from "./viewport";

/** Lists are compared by their members, so that a change elsewhere doesn't draw this row again. */
interface Props extends Pick<ViewProps, "colours" | "hovered" | "onHover"> {
  row: TextRow;
  text: string;
  /** The font of a table's row. */
  style: CSSProperties | undefined;
  pieces: readonly Piece[];
  lettering: Lettering;
  focus: string | null;
  /** The focused item's edges can be dragged. */
  hasHandles: boolean;
  /** The keys of further selected items. */
  selected: readonly string[];
  /** For each piece, what to press to choose it as a link's target. */
  choiceKeys: readonly (string | undefined)[];
  /** Starts and ends in the row, in turn, of what the word cursor or a drag has selected. */
  marked: readonly number[];
  markedBy: "cursor" | "dragged";
  /** The keys act here. */
  hasFocus: boolean;
}

const isSame = (one: unknown, other: unknown) =>
  one === other ||
  (Array.isArray(one) &&
    Array.isArray(other) &&
    one.length === other.length &&
    one.every((member, at) => member === other[at]));

function areSame(before: Props, after: Props): boolean {
  let name: keyof Props;
  for (name in after) if (!isSame(before[name], after[name])) return false;
  return true;
}

const looksOf = (item: Item) => ({
  annotation: item.mention,
  suggestion: !item.mention,
  doubtful: isDoubtful(item),
  negated: item.isNegated,
  unlinked: item.isUnlinked && !item.lacks,
  lacking: item.lacks,
  proposing: item.suggested.length > 0,
  unsure: item.suggested.some(isUnsure),
});

const NO_PIECES = { drawn: [] as Placed[], room: 0 };
const NONE: never[] = [];

export const Row = memo(function Row(props: Props) {
  const { row, text, style, pieces, lettering, focus, hovered, selected, colours, onHover } = props;
  const words = useRef<HTMLDivElement>(null);
  const [{ drawn, room }, setDrawn] = useState(NO_PIECES);
  useLayoutEffect(() => {
    const drawn = words.current ? placed(words.current, pieces, lettering) : [];
    // Under the pointer a row keeps its room: the top of a page can't scroll to make up for less.
    const [needed, keeps] = [Math.max(0, ...drawn.map(({ lane }) => lane + 1)), isKeptStill()];
    setDrawn(({ room }) => {
      if (keeps) return { drawn, room: Math.max(room, needed) };
      return needed ? { drawn, room: needed } : NO_PIECES;
    });
  }, [pieces, lettering]);

  const [marks, setMarks] = useState<Fragment[]>(NONE);
  const marked = props.marked.join();
  useLayoutEffect(() => {
    const [element, ends] = [words.current, marked.split(",").map(Number)];
    if (!element || !marked) return setMarks(NONE);
    setMarks(
      ends.flatMap((end, at) => (at % 2 ? pixelsOf(element, [ends[at - 1] ?? 0, end]) : [])),
    );
  }, [marked, row]);

  const [handles, setHandles] = useState<Handle[]>(NONE);
  const held = props.hasHandles ? pieces.find(({ item }) => item.key === focus)?.item : undefined;
  useLayoutEffect(() => {
    setHandles(held && words.current ? handlesOf(words.current, [row.start, row.end], held) : NONE);
  }, [held, row]);

  const { isRightToLeft } = row.line;
  const [near, far] = isRightToLeft ? ["right", "left"] : ["left", "right"];
  const across = ([from, to]: Fragment, origin = 0) => ({
    [near]: from - origin,
    width: Math.max(to - from, 2),
  });
  const tint = (item: Item) => tinted(colours.get(item.label));
  const isLit = ({ key }: Item) => key === focus || key === hovered || selected.includes(key);
  const standing = ({ key }: Item) => ({
    focused: key === focus,
    selected: selected.includes(key),
  });
  const blank = !text.trim() && !drawn.length;

  return (
    <div className={classes("row", { "has-focus": props.hasFocus, blank })}>
      {drawn.map(({ item, bars }) =>
        bars.map((bar, index) => (
          <Group key={`${item.key} ${index}`}>
            {isLit(item) && (
              <span
                className={classes("glow tinted", standing(item))}
                style={{ ...across(bar), ...tint(item) }}
              />
            )}
            {item.isNegated && (
              <span className="struck tinted" style={{ ...across(bar), ...tint(item) }} />
            )}
          </Group>
        )),
      )}
      {marks.map((mark, index) => (
        <span key={index} className={props.markedBy} style={across(mark)} />
      ))}
      <div
        ref={words}
        className="words"
        dir={isRightToLeft ? "rtl" : "ltr"}
        style={style}
        data-start={row.start}
        data-end={row.end}
      >
        {text}
      </div>
      {held &&
        handles.map(({ edge, offset, at, opens }) => (
          <span
            key={`${edge} ${offset}`}
            className={`handle tinted on-the-${opens ? near : far}`}
            title={`Drag to move the ${edge}`}
            data-edge={edge}
            data-offset={offset}
            style={{ [near]: at, ...tint(held) }}
          />
        ))}
      {room > 0 && (
        <div className="lanes" aria-hidden style={{ height: lettering.density.lane * room }}>
          {drawn.map(({ item, bars, thread, tag, tagStart, stretch, lane }, index) => (
            <div
              key={item.key}
              data-key={item.key}
              className={classes("piece tinted", { ...looksOf(item), ...standing(item) })}
              style={{ ...across(stretch), top: lettering.density.lane * lane, ...tint(item) }}
              title={inFull(item)}
              onMouseEnter={() => onHover(item.key)}
              onMouseLeave={() => onHover(null)}
            >
              <span className="thread" style={across(thread, stretch[0])} />
              {bars.map((bar, position) => (
                <span key={position} className="bar" style={across(bar, stretch[0])} />
              ))}
              {tag && (
                <span className="tag" style={{ [near]: tagStart - stretch[0] }}>
                  {tag}
                </span>
              )}
              {tag && props.choiceKeys[index] && (
                <kbd className="choice" style={{ [near]: tagStart - stretch[0] }}>
                  {props.choiceKeys[index]}
                </kbd>
              )}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}, areSame);
