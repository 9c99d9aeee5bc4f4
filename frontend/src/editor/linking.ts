/** Making links: a target is chosen by a drag or a key, and then a type if more than one fits. */
import { type Command, edit } from "./commands";
import { annotated } from "./details";
import { withEquivalence } from "./events";
import { fieldIn } from "./fields";
import { chosenItems, focused, itemAt, itemsInView, itemsOf, twinOf } from "./items";
import { linksFrom, pushTo } from "./links";
import { keyOf, type LinkType, type Target, typesBetween, withLink } from "./linkTypes";
import { allowedFor, takes } from "./scheme";
import type { Item, Linking, State } from "./state";
import { targetsFor } from "./targets";

export const CHOICE_KEYS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
// A target of more types than this is not what the other mentions are waiting for.
const MOST_TYPES = 2;

export interface Choice {
  readonly key: string;
  /** A target, or a type's title. */
  readonly about: { target: Target } | { title: string };
  readonly take: Command;
}

const targetAt = (state: State, key: string | null): Target | undefined =>
  itemAt(state, key) ?? (key && fieldIn(state, key) ? key : undefined);

const sourcesOf = (state: State, { sources }: Linking) =>
  itemsOf(state).filter(({ key }) => sources.includes(key));

interface Planned {
  source: Item;
  target: Target;
  type: LinkType;
}

/** By title, the links that each type would make. Only if none fits are the ends exchanged. */
function plansFor(state: State, linking: Linking): Map<string, Planned[]> {
  const [sources, target] = [sourcesOf(state, linking), targetAt(state, linking.target)];
  const between = (source: Item, to: Target) =>
    typesBetween(state, source, to).map((type): Planned => ({ source, target: to, type }));
  let planned = target ? sources.flatMap((source) => between(source, target)) : [];
  if (linking.fillsGaps)
    planned = planned.filter((x) => isRelation(x.type) && lacks(state, x.source, x.type.name));
  else if (!planned.length && typeof target === "object")
    planned = sources.flatMap((source) => between(target, source));
  const plans = new Map<string, Planned[]>();
  for (const one of planned) pushTo(plans, one.type.title, one);
  return plans;
}

const isRelation = ({ kind, event, otherEvent }: LinkType) =>
  (kind === "relation" || kind === "field_link") && !(event ?? otherEvent);

const lacks = ({ work }: State, source: Item, name: string) =>
  !linksFrom(work, source.key).some((link) => link.name === name);

const carryOut = (planned: readonly Planned[]) =>
  edit((state) => {
    // An earlier link may have accepted a suggestion, which then has another key.
    const today = (last: State, item: Item) => itemAt(last, item.key) ?? twinOf(last, item) ?? item;
    const linked = planned.reduce((last, { source, target, type }) => {
      const to = typeof target === "string" ? target : today(last, target);
      return withLink(last, today(last, source), to, type);
    }, state);
    return { ...linked, linking: null, selected: [] };
  });

/** Goes on as far as there is nothing to choose. */
function proceed(state: State, linking: Linking): State {
  if (state.work.status !== "open" || !linking.sources.length) return state;
  if (linking.target === null) return { ...state, linking, armed: null, cursor: null };
  const [first, second] = plansFor(state, linking).values();
  if (!first) return state;
  return second ? { ...state, linking } : carryOut(first)(state);
}

const begun = (sources: readonly Item[], target: string | null, fillsGaps = false): Linking => ({
  sources: sources.map(({ key }) => key),
  target,
  page: 0,
  fillsGaps,
});

function linkingFrom(state: State, from: string, target: string): Linking {
  if (state.linking && from === state.focus) return { ...state.linking, target, page: 0 };
  const chosen = chosenItems(state);
  const own = itemsOf(state).filter(({ key }) => key === from);
  return begun(chosen.some(({ key }) => key === from) ? chosen : own, target);
}

export const mayLink = (state: State, from: string, target: string) =>
  state.work.status === "open" && plansFor(state, linkingFrom(state, from, target)).size > 0;

/** From an item, and from the others if it is selected, to an item or a field. */
export const linkTo =
  (from: string | null, target: string): Command =>
  (state) => {
    if (state.linking && from === state.focus)
      return proceed(state, { ...state.linking, target, page: 0 });
    if (from === null || !mayLink(state, from, target)) return state;
    const linking = linkingFrom(state, from, target);
    const selected = linking.sources.length > 1 ? linking.sources : [];
    return proceed({ ...state, focus: from, selected, armed: null, cursor: null }, linking);
  };

/** Offers the targets. Given again, it gives the keys to the next ones. */
export const startLinking: Command = (state) => {
  const { linking } = state;
  if (!linking) return proceed(state, begun(chosenItems(state), null));
  const pages = Math.ceil(allChoices(state, linking).length / CHOICE_KEYS.length);
  return { ...state, linking: { ...linking, page: (linking.page + 1) % (pages || 1) } };
};

/** The items that have no link of a type by which they could point at the target, or at any. */
export function unlinked(state: State, target?: Target): Item[] {
  const byLabel = new Map<string, string[]>();
  const typesFor = (item: Item) => {
    const names =
      byLabel.get(item.label) ??
      (target
        ? typesBetween(state, item, target).filter(isRelation)
        : allowedFor(state.scheme, item.label).relations.filter((x) => !x.is_equivalence)
      ).map(({ name }) => name);
    byLabel.set(item.label, names);
    return names;
  };
  const others = itemsInView(state).filter((item) => item !== target);
  return others.filter((item) => typesFor(item).some((name) => lacks(state, item, name)));
}

/** How many items `linkTheRest` would link to the target, or 0 if it takes too many types to offer that. */
export function restFor(state: State, target: Target): number {
  const types = state.scheme.relations.filter((x) =>
    typeof target === "string"
      ? x.target_fields.includes(fieldIn(state, target) ?? "")
      : !x.is_equivalence && takes(state.scheme, x.targets, target.label),
  );
  if (!types.length || types.length > MOST_TYPES) return 0;
  return unlinked(state, target).length;
}

/** Links every unlinked item to this target, or to the focused one, or else to one to be chosen. */
export const linkTheRest =
  (key?: string): Command =>
  (state) => {
    const target = key ? targetAt(state, key) : focused(state);
    const sources = target ? unlinked(state, target) : [];
    if (target && sources.length) return proceed(state, begun(sources, keyOf(target), true));
    return key ? state : proceed(state, begun(unlinked(state), null, true));
  };

/** The types of equivalence that could join all of these. */
function equivalencesOf({ scheme }: State, items: readonly Item[]) {
  const fits = (list: string[]) => items.every(({ label }) => takes(scheme, list, label));
  const types = scheme.relations.filter(
    (x) => x.is_equivalence && fits([...x.sources, ...x.targets]),
  );
  return items.length > 1 ? types : [];
}

const join = (items: readonly Item[], name: string) =>
  edit((state) => {
    const ids: string[] = [];
    let next = state;
    for (const { key } of items) {
      const [accepted, id] = annotated(next, key);
      next = accepted;
      if (id) ids.push(id);
    }
    return { ...withEquivalence(next, name, ids), linking: null, selected: [] };
  });

const known = new WeakMap<Linking, { items: readonly Item[]; choices: Omit<Choice, "key">[] }>();

function allChoices(state: State, linking: Linking): Omit<Choice, "key">[] {
  const [items, last] = [itemsOf(state), known.get(linking)];
  if (last?.items === items) return last.choices;
  const sources = sourcesOf(state, linking);
  const ofTargets = () => [
    ...(linking.fillsGaps ? [] : equivalencesOf(state, sources)).map(({ name }) => ({
      about: { title: `Each other, as ${name}` },
      take: join(sources, name),
    })),
    ...targetsFor(state, sources).map((target) => ({
      about: { target },
      take: (now: State) => proceed(now, { ...linking, target: keyOf(target), page: 0 }),
    })),
  ];
  const ofTypes = () =>
    [...plansFor(state, linking)].map(([title, planned]) => ({
      about: { title: linking.fillsGaps ? `${title} (${planned.length})` : title },
      take: carryOut(planned),
    }));
  const choices = linking.target === null ? ofTargets() : ofTypes();
  known.set(linking, { items, choices });
  return choices;
}

/** What the keys do while a link is being made, and whether there is more than has a key. */
export function choicesOf(state: State): { choices: Choice[]; hasMore: boolean } {
  const all = state.linking ? allChoices(state, state.linking) : [];
  const from = (state.linking?.page ?? 0) * CHOICE_KEYS.length;
  const page = all.slice(from, from + CHOICE_KEYS.length);
  const choices = page.map((choice, at) => ({ ...choice, key: CHOICE_KEYS.charAt(at) }));
  return { choices, hasMore: all.length > page.length };
}

export const choose =
  (key: string): Command =>
  (state) =>
    choicesOf(state)
      .choices.find((choice) => choice.key === key)
      ?.take(state) ?? state;

const NO_KEYS: ReadonlyMap<string, string> = new Map();

/** By target, the key that chooses it. */
export function choiceKeys(state: State): ReadonlyMap<string, string> {
  if (state.linking?.target !== null) return NO_KEYS;
  return new Map(
    choicesOf(state).choices.flatMap(({ key, about }) =>
      "target" in about ? [[keyOf(about.target), key] as const] : [],
    ),
  );
}
