/** Where the arcs of links go, from where their mentions are drawn now. */
import { fieldKey } from "../fields";
import { inWords } from "../fragments";
import { type Link, pushTo } from "../links";
import type { Item, State } from "../state";
import { type Box, centreOf, type Curve, curveBetween, labelOn, passes } from "./curves";
import type { Tether } from "./linkDrag";
import type { Lettering } from "./placing";
import { rowAt } from "./pointer";
import { cut } from "./tags";
import { uncovered } from "./viewport";

const STUB = 26; // pixels of an unfocused link whose other end is off the screen
const WEIGHTS = { label: 12, words: 3, tag: 1 };

export interface Arc {
  curve: Curve;
  hasHead: boolean;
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

  const tags = new Map<string | undefined, Element[]>();
  for (const tag of view.querySelectorAll(".tag"))
    pushTo(tags, tag.parentElement?.dataset.key, tag);
  const find = (key: string): Box | undefined => {
    const boxes = tags.get(key)?.map((tag) => ({
      ...boxOf(tag.parentElement?.querySelector(".bar") ?? tag),
      top: boxOf(tag.closest(".row") ?? tag).top,
      bottom: boxOf(tag).bottom,
    }));
    if (boxes) return boxes.find(isSeen) ?? boxes[0];
    const field = document.querySelector(`.field[data-key="${CSS.escape(key)}"]`);
    return field ? boxOf(field) : undefined;
  };

  const all = [...view.querySelectorAll<HTMLElement>(".words")];
  const [first, last] = [rowAt(view, top), rowAt(view, bottom)];
  const rows = first && last ? all.slice(all.indexOf(first), all.indexOf(last) + 1) : [];
  const letters = document.createRange();
  const obstacles = rows.flatMap((row) => {
    letters.selectNodeContents(row);
    const below = [...(row.parentElement?.querySelectorAll(".tag") ?? [])];
    return [
      { ...own(letters.getBoundingClientRect()), weight: WEIGHTS.words },
      ...below.map((tag) => ({ ...boxOf(tag), weight: WEIGHTS.tag })),
    ];
  });
  const offsets = [Number(first?.dataset.start), Number(last?.dataset.end)] as const;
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

export function arcsOn(view: HTMLElement, links: readonly Link[], scene: Scene): Arc[] {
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
    let [from, to] = keys.map(find);
    if (!from || !to || (!isSeen(from) && !isSeen(to))) continue;
    let words = [...new Set(same.map(({ name }) => name))].join(", ");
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
    arcs.unshift({ curve, hasHead, label, kind: isOwn(link) ? "own" : "other", keys });
  }

  const source = tether && find(tether.from);
  if (source) {
    const start = [centreOf(source), source.bottom] as const;
    const end = [tether.to.clientX - origin.left, tether.to.clientY - origin.top] as const;
    const kind = tether.isOnTarget ? "caught" : "loose";
    arcs.push({ curve: [start, start, end, end], hasHead: true, label: null, kind });
  }
  return arcs;
}
