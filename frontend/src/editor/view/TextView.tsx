/** The document's text with its mentions and links. */
import { type CSSProperties, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Schema } from "../../api/client";
import { LabelChip } from "../../shell/LabelChip";
import { selectionOf } from "../cursor";
import type { Characters } from "../fragments";
import { choiceKeys } from "../linking";
import type { Table } from "../tables";
import { Arcs } from "./Arcs";
import { classes } from "./classes";
import { type Density, useDensity } from "./density";
import { piecesByRow, wrap } from "./layout";
import { FIXED_WIDTH, measurer } from "./measuring";
import type { ViewProps } from "./props";
import { Row } from "./Row";
import { useMouse } from "./useMouse";
import { isKeptStill, showFocus } from "./viewport";

const BLOCK = 16; // rows
const SMALLEST_FONT = 9; // pixels, to which a wide table shrinks before it is cut

const pageFont = () => getComputedStyle(document.body).fontFamily;

function laidOut(text: Characters, width: number, { font }: Density) {
  if (!width) return [];
  const perColumn = measurer(`100px ${FIXED_WIDTH}`)("0") / 100; // ems
  const columns = Math.floor(width / (perColumn * SMALLEST_FONT));
  const styles = new Map<Table | null, CSSProperties>();
  return wrap(text, width, measurer(`${font}px ${pageFont()}`), columns).map((row) => {
    const { table } = row.line;
    if (table && !styles.has(table)) {
      const fitting = Math.floor(width / (perColumn * table.columns));
      const fontSize = Math.max(Math.min(Math.round(font * 0.9), fitting), SMALLEST_FONT);
      styles.set(table, { fontFamily: FIXED_WIDTH, fontSize, tabSize: table.tabSize });
    }
    return { ...row, text: text.slice(row.start, row.end).join(""), style: styles.get(table) };
  });
}

const sizesOf = ({ font, line, lane, tagFont, tagPadding }: Density) =>
  ({
    "--font": `${font}px`,
    "--row": `${line}px`,
    "--lane": `${lane}px`,
    "--tag-font": `${tagFont}px`,
    "--tag-padding": `${tagPadding}px`,
  }) as CSSProperties;

interface Props extends ViewProps {
  /** For their short names. */
  labels?: readonly Schema["Label"][];
  /** The mouse only selects text, as on any page. */
  isReadOnly?: boolean;
}

export function TextView(props: Props) {
  const { state, items, colours, labels, isReadOnly, hovered, onHover, run } = props;
  const view = useRef<HTMLDivElement>(null);
  const density = useDensity();
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = view.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [density]);
  const { text, focus, cursor, armed } = state;
  const rows = useMemo(() => laidOut(text, width, density), [text, width, density]);
  const pieces = useMemo(() => piecesByRow(rows, items), [rows, items]);
  const lettering = useMemo(
    () => ({
      density,
      measure: measurer(`600 ${density.tagFont}px ${pageFont()}`),
      shortNames: new Map(labels?.map(({ name, short_name }) => [name, short_name])),
    }),
    [density, labels],
  );
  const choices = useMemo(() => choiceKeys(state), [state]);

  useEffect(() => {
    if (!isKeptStill()) showFocus();
  }, [focus, cursor, rows]);
  const { onMouseDown, preview, tether } = useMouse(view, state, run);

  const marked = preview?.fragments ?? (cursor ? [selectionOf(cursor)] : []);
  const isEditable =
    !isReadOnly && state.work.status === "open" && !armed && !cursor && !choices.size;
  const drawn = rows.map((row, index) => {
    const { start, end } = row;
    const own = pieces[index] ?? [];
    const here = (key: string | null) => (own.some((p) => p.item.key === key) ? key : null);
    const ends = marked
      .filter(([from, to]) => from < end && start < to)
      .flatMap(([from, to]) => [Math.max(from - start, 0), to - start]);
    return (
      <Row
        key={`${start} ${end}`}
        {...{ row, lettering, colours, onHover }}
        text={row.text}
        style={row.style}
        pieces={own}
        focus={here(focus)}
        hovered={here(hovered)}
        hasHandles={isEditable && !!here(focus)}
        selected={state.selected.filter(here)}
        choiceKeys={own.map(({ item }) => choices.get(item.key))}
        marked={ends}
        markedBy={ends.length && preview ? "dragged" : "cursor"}
        hasFocus={cursor ? start <= cursor.head[0] && cursor.head[0] < end : !!here(focus)}
      />
    );
  });
  return (
    <section
      className={classes("paper card", { compact: density.isCompact, armed, linking: tether })}
      style={sizesOf(density)}
      aria-label="Text"
      onMouseDown={isReadOnly ? undefined : onMouseDown}
    >
      <div ref={view} className="sheet">
        {Array.from({ length: Math.ceil(rows.length / BLOCK) }, (_, at) => (
          <div key={at} className="block">
            {drawn.slice(at * BLOCK, (at + 1) * BLOCK)}
          </div>
        ))}
        {!text.length && <p className="quiet">This document is empty.</p>}
        <Arcs {...{ view, state, items, lettering, tether }} layout={pieces} />
      </div>
      {preview?.label && (
        <div className="will-draw" style={{ left: preview.at.clientX, top: preview.at.clientY }}>
          {preview.verb} <LabelChip name={preview.label} colour={colours.get(preview.label)} />
        </div>
      )}
    </section>
  );
}
