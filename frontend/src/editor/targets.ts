/**
 * The targets that some items may be linked to, the likeliest first.
 *
 * Near is likely, and more so within the sentence. So is a label, and still more a mention or a
 * field, that other mentions of the source's label point at. What it is linked to already is last.
 */
import { fieldKey, fieldValue } from "./fields";
import { itemsInView } from "./items";
import { graphOf, type Link, linksAt } from "./links";
import { keyOf, type Target, typesBetween } from "./linkTypes";
import type { Item, State } from "./state";

const FIELD_DISTANCE = 200; // characters

export function targetsFor(state: State, sources: readonly Item[]): Target[] {
  const [first] = sources;
  if (!first) return [];
  const all: Target[] = [
    ...itemsInView(state),
    ...state.scheme.document_fields.map(({ name }) => fieldKey(name)),
  ];
  const kinds = [...new Map(sources.map((source) => [source.label, source])).values()];
  const others = all.filter((x) => typeof x === "string" || !sources.includes(x));
  const allowed = others.filter((x) => kinds.some((one) => typesBetween(state, one, x).length));
  // With a drug in focus, its reactions are offered.
  const backwards = (x: Target) => typeof x !== "string" && typesBetween(state, x, first).length;
  const offered = allowed.length || sources.length > 1 ? allowed : others.filter(backwards);
  const cost = costsFrom(state, first);
  const costs = new Map(offered.map((target) => [target, cost(target)]));
  return offered.toSorted((a, b) => (costs.get(a) ?? 0) - (costs.get(b) ?? 0));
}

function costsFrom(state: State, source: Item): (target: Target) => number {
  const { mentions, links } = graphOf(state.work);
  const end = ({ to, field }: Link) => to ?? fieldKey(field);
  const peers = links.filter(({ from }) => mentions.get(from)?.label === source.label);
  const usualKeys = new Set(peers.map(end));
  const usualLabels = new Set(peers.map(({ to }) => mentions.get(to ?? "")?.label));
  const linked = new Set(linksAt(state.work, source.key).flatMap((x) => [x.from, end(x)]));
  const empty = new Set(
    state.scheme.document_fields.flatMap(({ name }) =>
      fieldValue(state, name) ? [] : fieldKey(name),
    ),
  );
  return (target) => {
    const key = keyOf(target);
    const habit = Number(linked.has(key)) * 100 - Number(usualKeys.has(key));
    if (typeof target === "string")
      return habit + Math.log(FIELD_DISTANCE) + 10 * Number(empty.has(key));
    const from = Math.min(source.place[1], target.place[1]);
    const to = Math.max(source.place[0], target.place[0], from);
    const between = state.text.slice(from, Math.min(to, from + FIELD_DISTANCE)).join("");
    const leavesSentence = to - from > FIELD_DISTANCE || /[.!?]\s|\n/.test(between);
    const likeness = Number(usualLabels.has(target.label));
    return habit + Math.log(3 + to - from) + Number(leavesSentence) - likeness;
  };
}
