/** Annotations and open suggestions as one list. What an edit leaves alone stays the same object. */
import {
  type Detail,
  extent,
  type Item,
  type Mention,
  signature,
  type State,
  type Suggestion,
  type Work,
} from "./state";

type Shown = Pick<State, "text" | "work" | "suggestions">;

const lists = new WeakMap<Work, { suggestions: Shown["suggestions"]; items: readonly Item[] }>();
const drawn = new WeakMap<Mention | Suggestion, Item>();

/** In reading order. Finished work shows no suggestions. */
export function itemsOf({ text, work, suggestions }: Shown): readonly Item[] {
  const known = lists.get(work);
  if (known?.suggestions === suggestions) return known.items;
  const details = new Map<string, Detail[]>();
  for (const detail of work.details.values()) {
    details.set(detail.mention, [...(details.get(detail.mention) ?? []), detail]);
  }
  const items = work.mentions.map((m) => itemFor(m, m.id, m, details.get(m.id) ?? []));
  const taken = new Set(work.mentions.map((mention) => signature(text, mention)));
  for (const span of work.status === "open" ? suggestions : []) {
    const key = signature(text, span);
    if (!taken.has(key) && !work.decisions.has(key)) items.push(itemFor(span, key, null, []));
  }
  items.sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1]);
  lists.set(work, { suggestions, items });
  return items;
}

function itemFor(span: Mention | Suggestion, key: string, mention: Mention | null, own: Detail[]) {
  const known = drawn.get(span);
  const same = (old: readonly Detail[]) =>
    old.length === own.length && old.every((detail, at) => detail === own[at]);
  if (known && same(known.details)) return known;
  const item: Item = { ...span, key, mention, details: own, place: extent(span) };
  drawn.set(span, item);
  return item;
}

export function focused(state: State): Item | undefined {
  return itemsOf(state).find((item) => item.key === state.focus);
}

export function twinOf(state: Shown, span: Pick<Item, "label" | "fragments">): Item | undefined {
  const wanted = signature(state.text, span);
  return itemsOf(state).find((item) => signature(state.text, item) === wanted);
}

/** More likely wrong than right. */
export const isDoubtful = ({ confidence = 1 }: Item) => confidence < 0.5;

export const questionOf = ({ details }: Item) => details.find((x) => x.kind === "question")?.value;

export const isFlagged = (item: Item) => Boolean(item.mention?.flag || questionOf(item));

/** "Negated, severe" */
export function attributesOf({ details }: Item): string {
  const attributes = details.filter(({ kind }) => kind === "attribute");
  return attributes.map(({ name, value }) => value || name).join(", ");
}

/** The first thing that waits for a person. */
export function withFirstInFocus(state: State): State {
  const first = itemsOf(state).find((item) => !item.mention || isFlagged(item));
  return { ...state, focus: first?.key ?? null };
}
