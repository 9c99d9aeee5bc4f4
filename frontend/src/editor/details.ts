/** Commands on what is said about mentions. A suggestion is accepted by any of them. */
import { added, type Command, edit, withWork } from "./commands";
import { fieldValue } from "./fields";
import { chosenItems, focused, itemAt, twinOf } from "./items";
import { withRejected } from "./rejections";
import { allowedFor } from "./scheme";
import { type Detail, detailKey, type Item, type Span, type State } from "./state";

/** The state in which the item is an annotation, and that annotation's id. */
export function annotated(state: State, key: string | null): [State, string | null] {
  const item = itemAt(state, key);
  if (!item || item.mention) return [state, item?.key ?? null];
  const next = added(state, item);
  return [{ ...next, focus: state.focus === key ? next.focus : state.focus }, next.focus];
}

/** A detail that says nothing new stays the same object, and so is not sent. */
export function withDetails(
  state: State,
  said: readonly Detail[],
  removed: readonly Omit<Detail, "value">[] = [],
): State {
  const old = state.work.details;
  const kept = new Set(said.map(detailKey));
  const gone = removed.map(detailKey).filter((key) => old.has(key) && !kept.has(key));
  const fresh = said.filter((detail) => old.get(detailKey(detail))?.value !== detail.value);
  if (!gone.length && !fresh.length) return state;
  const details = new Map(old);
  for (const key of gone) details.delete(key);
  for (const detail of fresh) details.set(detailKey(detail), detail);
  return withWork(state, { details });
}

type Which = Pick<Detail, "kind" | "name" | "event">;

function withSaid(state: State, item: Item | undefined, which: Which, value: string | null): State {
  if (!item || (value === null && !item.mention)) return state;
  const [next, mention] = annotated(state, item.key);
  if (!mention) return state;
  const detail = { ...which, mention, other: "" };
  return value === null
    ? withDetails(next, [], [detail])
    : withDetails(next, [{ ...detail, value }]);
}

/** Of the focused item, or of the one on `span`. Null removes it. */
export const setDetail = (which: Which, value: string | null, span?: Span) =>
  edit((state) => withSaid(state, span ? twinOf(state, span) : focused(state), which, value));

export const valueOf = ({ details }: Item, name: string, event?: string) =>
  details.find((x) => x.kind === "attribute" && x.name === name && x.event === event)?.value;

/**
 * Gives the focused and selected items an attribute's value, where their labels take it. If they
 * all have it already, they go back to the default, or to none. One that is only suggested they don't
 * have: it may appear just as the key goes down.
 */
export const toggleValue = (name: string, value: string, event?: string) =>
  edit((state) => {
    const type = state.scheme.attributes.find((x) => x.name === name);
    const items = chosenItems(state).filter(
      (item) =>
        (!event || item.key === state.focus) &&
        (valueOf(item, name, event) !== undefined ||
          allowedFor(state.scheme, item.label).attributes.some((x) => x === type)),
    );
    const rivals = items
      .flatMap(({ suggested }) => (event ? [] : suggested))
      .filter((x) => x.kind === "attribute" && x.name === name && x.value !== value)
      .map(({ suggested }) => suggested);
    const isSet = !rivals.length && items.every((item) => valueOf(item, name, event) === value);
    const otherwise = type?.default === value ? null : (type?.default ?? null);
    const which: Which = { kind: "attribute", name, ...(event && { event }) };
    const set = (last: State, item: Item) => withSaid(last, item, which, isSet ? otherwise : value);
    return items.reduce(set, withRejected(state, rivals));
  });

/** With the value that means negated: the item's own, or one that the document or its label has. */
export const toggleNegation: Command = (state) => {
  const item = focused(state);
  if (!item) return state;
  const negations = state.scheme.attributes.flatMap((type) =>
    type.options.filter((x) => x.meaning === "negated").map(({ value }) => ({ type, value })),
  );
  const allowed = allowedFor(state.scheme, item.label).attributes;
  const usable = negations.filter(({ type }) => allowed.includes(type));
  const details = [...state.work.details.values()].filter(({ kind }) => kind === "attribute");
  const negation =
    negations.find(({ type, value }) => valueOf(item, type.name) === value) ??
    usable.find(({ type, value }) =>
      item.suggested.some((x) => x.name === type.name && x.value === value),
    ) ??
    usable.find(({ type, value }) =>
      details.some((x) => x.name === type.name && x.value === value),
    ) ??
    usable[0];
  return negation ? toggleValue(negation.type.name, negation.value)(state) : state;
};

/** A value that the metadata gives anyway is not stored. */
export const setField = (name: string, value: string) =>
  edit((state) => {
    const detail: Detail = { kind: "field", mention: "", name, other: "", value };
    const cleared = withDetails(state, [], [detail]);
    return fieldValue(cleared, name) === value ? cleared : withDetails(state, [detail]);
  });

export const removeDetail = (detail: Detail) => edit((state) => withDetails(state, [], [detail]));
