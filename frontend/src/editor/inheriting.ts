/**
 * What is said about mentions goes on being said when a split or a merge takes their place.
 *
 * Attributes and links hold for every part of a split. A note or a code goes to the likest part. An
 * event stays with its trigger, and if that goes, it moves there too unless it has no argument.
 */
import { type Detail, detailKey, type Span } from "./state";

type Named = Span & { id: string };

const DIFFERED = "The mentions that were merged here had different attributes. Are these right?";
const RECODE = "Its code is from before a split or a merge. Is it still right?";

const terminologyOf = ({ name }: Detail) => name.split(":")[0]?.toLowerCase();

function likeness(one: Span, other: Span): number {
  const length = ({ fragments }: Span) => fragments.reduce((sum, [a, b]) => sum + b - a, 0);
  const shared = one.fragments
    .flatMap(([a, b]) => other.fragments.map(([c, d]) => Math.min(b, d) - Math.max(a, c)))
    .reduce((sum, size) => sum + Math.max(size, 0), 0);
  return shared / (length(one) + length(other) - shared || 1);
}

/** Of the parts of one whole, the first. */
export function likest<T extends Span>(span: Span, among: readonly T[]): T | undefined {
  const [[start, end] = [0, 0], second] = span.fragments;
  const isPart = ({ fragments }: Span) => fragments.every(([a, b]) => start <= a && b <= end);
  if (!second && among.every(isPart)) return among[0];
  return among.toSorted((a, b) => likeness(span, b) - likeness(span, a))[0];
}

/** An event stays with its trigger, so what was said of one passes to the heir itself. */
function moved({ event, other_event, ...detail }: Detail, mention: string, other: string): Detail {
  return {
    ...detail,
    mention,
    other,
    ...(event && mention === detail.mention && { event }),
    ...(other_event && other === detail.other && { other_event }),
  };
}

export function inherited(details: ReadonlyMap<string, Detail>, old: Named[], fresh: Named[]) {
  const byId = new Map(old.map((mention) => [mention.id, mention]));
  const moving = [...details.values()].filter((x) => byId.has(x.mention) || byId.has(x.other));
  if (!moving.length) return details;
  const sourcesOf = (heir: Named) =>
    old.filter((source) => likest(source, fresh) === heir || likest(heir, old) === source);
  const heirsOf = (id: string, isForOne: boolean) => {
    const source = byId.get(id);
    if (!source) return [id];
    const inherits = (heir: Named) =>
      isForOne ? likest(source, fresh) === heir : sourcesOf(heir).includes(source);
    return fresh.filter(inherits).map((heir) => heir.id);
  };
  const next = new Map(details);
  for (const detail of moving) next.delete(detailKey(detail));
  const say = (detail: Detail, isText: boolean) => {
    const key = detailKey(detail);
    const earlier = next.get(key)?.value ?? detail.value;
    const value =
      isText && !earlier.includes(detail.value) ? `${earlier} / ${detail.value}` : earlier;
    const known = details.get(key);
    next.set(key, known?.value === value ? known : { ...detail, value });
  };
  for (const detail of moving) {
    if (detail.kind === "event" || detail.kind === "argument") {
      const stays = !byId.has(detail.mention) || fresh.some(({ id }) => id === detail.mention);
      const [mention] = stays ? [detail.mention] : heirsOf(detail.mention, true);
      const isBare = !moving.some((x) => x.kind === "argument" && x.event === detail.event);
      if (!mention || (isBare && !stays)) continue;
      for (const other of heirsOf(detail.other, false).filter((id) => id !== mention))
        say({ ...moved(detail, mention, other), event: detail.event }, false);
      continue;
    }
    const isText = detail.kind === "note" || detail.kind === "question";
    for (const mention of heirsOf(detail.mention, isText || detail.kind === "code")) {
      for (const other of heirsOf(detail.other, false)) {
        if (mention !== other) say(moved(detail, mention, other), isText);
      }
    }
  }
  const attributesOf = ({ id }: Named) =>
    moving
      .filter(({ kind, mention }) => kind === "attribute" && mention === id)
      .map(({ name, value }) => `${name} ${value}`)
      .sort()
      .join();
  for (const heir of fresh.filter((x) => new Set(sourcesOf(x).map(attributesOf)).size > 1)) {
    say({ kind: "question", mention: heir.id, name: "", other: "", value: DIFFERED }, true);
  }
  for (const heir of fresh) {
    const codes = [...next.values()].filter((x) => x.kind === "code" && x.mention === heir.id);
    for (const none of codes.filter(({ name }) => name.endsWith(":NO_CONCEPT"))) {
      if (codes.some((x) => x !== none && terminologyOf(x) === terminologyOf(none)))
        next.delete(detailKey(none));
    }
    if (codes.length && !old.some((source) => likeness(source, heir) === 1))
      say({ kind: "question", mention: heir.id, name: "", other: "", value: RECODE }, true);
  }
  return next;
}
