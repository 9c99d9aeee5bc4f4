/** Where the arcs of links go, from where their mentions are drawn now. */
import { fieldKey } from "../fields";
import { inWords } from "../fragments";
import { type Link, pushTo } from "../links";
import type { Item, State } from "../state";
import { markOf } from "../suggestedDetails";
import {
  type Box,
  centreOf,
  type Curve,
  curveBetween,
  labelOn,
  type Obstacle,
  passes,
} from "./curves";
import type { Tether } from "./linkDrag";
import type { Lettering } from "./placing";
import { rowsBetween } from "./pointer";
import { cut } from "./tags";
import { uncovered } from "./viewport";

const STUB = 26; // pixels of an unfocused link whose other end is off the screen
const WEIGHTS = { label: 12, words: 6, tag: 1 };

export interface Arc {
  curve: Curve;
  hasHead: boolean;
  isSuggested?: boolean;
  /** None if it shares another arc's. */
  label: { words: string; box: Box } | null;
  /** Of the focused mention or of another; or the line of a drag, off or on a target. */
  kind: "own" | "other" | "loose" | "caught";
}

export interface Scene {
  state: State;
  items: readonly Item[];
  lettering: Lettering;
  tether: Tether | null;
}

/** What is where, in the view's own coordinates. */
function survey(view: HTMLElement) {
  const [origin, [top, bottom]] = [view.getBoundingClientRect(), uncovered()];
  const own = (box: Box): Box => ({
    left: box.left - origin.left,
    right: box.right - origin.left,
    top: box.top - origin.top,
    bottom: box.bottom - origin.top,
  });
  const boxOf = (element: Element) => own(element.getBoundingClientRect());
  const bounds = own({ left: origin.left, right: origin.right, top, bottom });
  const isSeen = (box: Box) => box.bottom > bounds.top && box.top < bounds.bottom;

  const rows = rowsBetween(view, top, bottom);
  const letters = document.createRange();
  const [obstacles, boxes] = [[] as Obstacle[], new Map<string | undefined, Box[]>()];
  for (const row of rows) {
    letters.selectNodeContents(row);
    obstacles.push({ ...own(letters.getBoundingClientRect()), weight: WEIGHTS.words });
    const { top } = boxOf(row);
    for (const tag of row.parentElement?.querySelectorAll(".tag") ?? []) {
      const [piece, box] = [tag.parentElement, boxOf(tag)];
      obstacles.push({ ...box, weight: WEIGHTS.tag });
      const bar = boxOf(piece?.querySelector(".bar") ?? tag);
      pushTo(boxes, piece?.dataset.key, { ...bar, top, bottom: box.bottom });
    }
  }
  const offsets = [Number(rows[0]?.dataset.start), Number(rows.at(-1)?.dataset.end)] as const;

  /** Of a mention that is further off, only the direction is known unless `isExact`. */
  const find = (key: string, item: Item | undefined, isExact: boolean): Box | undefined => {
    const near = boxes.get(key);
    if (near) return near.find(isSeen) ?? near[0];
    if (item && !isExact) {
      const y = item.place[0] < offsets[0] ? -Infinity : Infinity;
      return { left: 0, right: 0, top: y, bottom: y };
    }
    const element = document.querySelector(`:is(.piece, .field)[data-key="${CSS.escape(key)}"]`);
    return element ? boxOf(element) : undefined;
  };
  return { origin, bounds, isSeen, find, obstacles, offsets };
}

/** The point towards a mention that is off the screen, at most `reach` from the one that is on it. */
function towards(away: Box, here: Box, bounds: Box, reach: number): Box {
  const x = centreOf(reach === Infinity ? away : here);
  const y =
    away.top < here.top
      ? Math.min(Math.max(bounds.top, here.top - reach), here.top - 2)
      : Math.max(Math.min(bounds.bottom, here.bottom + reach), here.bottom + 2);
  return { left: x, right: x, top: y, bottom: y };
}

export interface Drawing {
  arcs: Arc[];
  /** The rows of letters on the screen, behind which the arcs pass. */
  letters: Box[];
}

export function arcsOn(view: HTMLElement, links: readonly Link[], scene: Scene): Drawing {
  const { state, items, lettering, tether } = scene;
  const { origin, bounds, isSeen, find, obstacles, offsets } = survey(view);
  const byKey = new Map(items.map((item) => [item.key, item]));
  const isNear = (key: string | null) => {
    const place = byKey.get(key ?? "")?.place;
    return place !== undefined && place[0] <= offsets[1] && offsets[0] <= place[1];
  };
  const isOwn = ({ from, to }: Link) => state.focus !== null && [from, to].includes(state.focus);
  const near = links
    .filter((link) => isOwn(link) || isNear(link.from) || isNear(link.to))
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));

  const arcs: (Arc & { keys?: readonly string[] })[] = [];
  // Links between the same two mentions would lie on each other, so they are one arc.
  const byEnds = new Map<string, Link[]>();
  for (const link of near) pushTo(byEnds, `${link.from} ${link.to} ${link.field}`, link);
  for (const same of byEnds.values()) {
    const [link] = same;
    if (!link) continue;
    const keys = [link.from, link.to ?? fieldKey(link.field)] as const;
    if (!byKey.has(link.from) || (link.to && !byKey.has(link.to))) continue; // it is hidden
    let [from, to] = keys.map((key) => find(key, byKey.get(key), isOwn(link)));
    if (!from || !to || (!isSeen(from) && !isSeen(to))) continue;
    let words = [...new Set(same.map(({ name, detail }) => name + markOf(detail)))].join(", ");
    if (!isSeen(from) || !isSeen(to)) {
      const leaves = isSeen(from);
      const [here, away, key] = leaves ? [from, to, keys[1]] : [to, from, keys[0]];
      const fragments = byKey.get(key)?.fragments;
      const name = cut(fragments ? inWords(state.text, fragments) : link.field, 24);
      words += `${leaves ? ":" : ", from"} ${name} ${away.top < here.top ? "↑" : "↓"}`;
      const edge = towards(away, here, bounds, isOwn(link) ? Infinity : STUB);
      [from, to] = leaves ? [here, edge] : [edge, here];
    }
    const curve = curveBetween(from, to);
    // A fan of links of one type needs its name once.
    const isNamed = arcs.some(
      (arc) =>
        arc.label?.words === words &&
        (arc.keys?.[0] === keys[0] || arc.keys?.[1] === keys[1]) &&
        passes(curve, arc.label.box),
    );
    const size = [lettering.measure(words) + 8, lettering.density.tagFont + 3] as const;
    const label = isNamed ? null : { words, box: labelOn(curve, size, bounds, obstacles) };
    if (label) obstacles.push({ ...label.box, weight: WEIGHTS.label });
    const hasHead = same.some(({ detail }) => detail.kind !== "equivalence");
    const isSuggested = same.every(({ detail }) => detail.suggested);
    arcs.unshift({ curve, hasHead, isSuggested, label, kind: isOwn(link) ? "own" : "other", keys });
  }

  const source = tether && find(tether.from, undefined, true);
  if (source) {
    const start = [centreOf(source), source.bottom] as const;
    const end = [tether.to.clientX - origin.left, tether.to.clientY - origin.top] as const;
    const kind = tether.isOnTarget ? "caught" : "loose";
    arcs.push({ curve: [start, start, end, end], hasHead: true, label: null, kind });
  }
  return { arcs, letters: obstacles.filter(({ weight }) => weight === WEIGHTS.words) };
}
