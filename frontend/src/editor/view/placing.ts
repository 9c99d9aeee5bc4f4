/** Where a row's bars, threads, tags and edges go, in pixels from the side on which it starts. */
import type { Edge, Fragment } from "../fragments";
import type { Item } from "../state";
import type { Density } from "./density";
import { lanesFor, limitsFor, type Piece } from "./layout";
import type { Measure } from "./measuring";
import { edgeOf, pixelsOf } from "./offsets";
import { wordingsOf } from "./tags";

const OVERHANG = 10;
const SPACING = 2;
const SIGN = 1.2; // ems, for each sign that the stylesheet adds to a tag

/** How tags are set. */
export interface Lettering {
  density: Density;
  measure: Measure;
  shortNames: ReadonlyMap<string, string>;
}

export interface Placed {
  item: Item;
  bars: Fragment[];
  thread: Fragment;
  tag: string;
  tagStart: number;
  /** All of the thread and the tag. */
  stretch: Fragment;
  lane: number;
}

/** Lanes are given out for the shortest tags. Each tag then grows into the room beside it. */
export function placed(row: HTMLElement, pieces: readonly Piece[], lettering: Lettering): Placed[] {
  if (!pieces.length) return [];
  const { density, measure, shortNames } = lettering;
  const textEnd = pixelsOf(row, [0, Infinity]).at(-1)?.[1] ?? 0;
  const rowEnd = row.clientWidth + OVERHANG;
  const least = pieces.map(({ item, bars: offsets, fromAbove, goesOn }) => {
    const bars = offsets.flatMap((bar) => pixelsOf(row, bar)).sort((a, b) => a[0] - b[0]);
    const from = fromAbove ? -OVERHANG : (bars[0]?.[0] ?? textEnd);
    const to = goesOn
      ? Math.min(textEnd + OVERHANG, rowEnd)
      : Math.max(from, ...bars.map(([, end]) => end));
    const signs = [item.isNegated, item.isUnlinked || item.lacks].filter(Boolean).length;
    const widthOf = (tag: string) =>
      tag ? measure(tag) + 2 * density.tagPadding + signs * SIGN * density.tagFont : 0;
    const wordings = bars.length
      ? wordingsOf(item, shortNames.get(item.label) ?? "", density.isCompact)
      : [""];
    const width = widthOf(wordings.at(-1) ?? "");
    const tagStart = Math.max(Math.min(bars[0]?.[0] ?? to, rowEnd - width), 0);
    const stretchFor = (tag: string): Fragment => [
      Math.min(from, tagStart),
      Math.max(to, tagStart + widthOf(tag)) + SPACING,
    ];
    return { item, bars, thread: [from, to] as const, tagStart, wordings, stretchFor };
  });
  const stretches = least.map(({ wordings, stretchFor }) => stretchFor(wordings.at(-1) ?? ""));
  const lanes = lanesFor(stretches);
  const limits = limitsFor(stretches, lanes, rowEnd + SPACING);
  return least.map(({ wordings, stretchFor, ...rest }, at) => {
    const fits = (tag: string) => stretchFor(tag)[1] <= (limits[at] ?? 0);
    const tag = wordings.find(fits) ?? wordings.at(-1) ?? "";
    return { ...rest, tag, stretch: stretchFor(tag), lane: lanes[at] ?? 0 };
  });
}

export interface Handle {
  edge: Edge;
  /** In the text. */
  offset: number;
  at: number;
  /** Its fragment lies further along the row. */
  opens: boolean;
}

/** The edges of an item's fragments that are in the row from `start` to `end`. */
export function handlesOf(row: HTMLElement, [start, end]: Fragment, item: Item): Handle[] {
  const edges = item.fragments.flatMap(([from, to]): [Edge, number][] => [
    ["start", from],
    ["end", to],
  ]);
  return edges.flatMap(([edge, offset]) => {
    const character = edge === "start" ? offset : offset - 1;
    const place = start <= character && character < end && edgeOf(row, offset - start, edge);
    return place ? [{ edge, offset, ...place }] : [];
  });
}
