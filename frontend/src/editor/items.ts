/** Annotations and open suggestions as one list. What an edit leaves alone stays the same object. */
import { pushTo } from "./links";
import {
  type Detail,
  extent,
  type Item,
  type Mention,
  signature,
  type State,
  type Suggestion,
  type Summary,
  type Work,
} from "./state";
import { type Shown, summaryOf } from "./summary";

const lists = new WeakMap<Work, Pick<Shown, "suggestions" | "scheme"> & { items: Item[] }>();
const drawn = new WeakMap<Mention | Suggestion, Item>();

/** In reading order. Finished work shows no suggestions. */
export function itemsOf(shown: Shown): readonly Item[] {
  const { text, work, suggestions, scheme } = shown;
  const known = lists.get(work);
  if (known?.suggestions === suggestions && known.scheme === scheme) return known.items;
  const details = new Map<string, Detail[]>();
  for (const detail of work.details.values()) pushTo(details, detail.mention, detail);
  const taken = new Set(work.mentions.map((mention) => signature(text, mention)));
  const open = (work.status === "open" ? suggestions : []).filter((span) => {
    const key = signature(text, span);
    return !taken.has(key) && !work.decisions.has(key);
  });
  const labels = [...new Set([...work.mentions, ...open].map(({ label }) => label))];
  const itemOf = (span: Mention | Suggestion, mention: Mention | null) => {
    const own = (mention && details.get(mention.id)) ?? [];
    const summary = summaryOf(shown, span, mention?.id ?? null, own, labels);
    const last = drawn.get(span);
    if (last && isAlike(last, own, summary)) return last;
    const key = mention?.id ?? signature(text, span);
    const item: Item = { ...span, ...summary, key, mention, details: own, place: extent(span) };
    drawn.set(span, item);
    return item;
  };
  const items = [...work.mentions.map((x) => itemOf(x, x)), ...open.map((x) => itemOf(x, null))];
  items.sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1]);
  lists.set(work, { suggestions, scheme, items });
  return items;
}

const isAlike = (item: Item, details: readonly Detail[], summary: Summary) =>
  item.attributes === summary.attributes &&
  item.isNegated === summary.isNegated &&
  item.targets === summary.targets &&
  item.isUnlinked === summary.isUnlinked &&
  item.lacks === summary.lacks &&
  item.details.length === details.length &&
  item.details.every((detail, at) => detail === details[at]);

/** Without the annotations of hidden labels. Suggestions stay, since Enter accepts them. */
export function itemsInView(state: State): readonly Item[] {
  const { hidden, focus } = state;
  const items = itemsOf(state);
  if (!hidden.size) return items;
  return items.filter(({ label, mention, key }) => !mention || key === focus || !hidden.has(label));
}

export const itemAt = (state: State, key: string | null) =>
  itemsOf(state).find((item) => item.key === key);

/** The focused item and the selected ones. */
export const chosenItems = (state: State) =>
  itemsOf(state).filter(({ key }) => key === state.focus || state.selected.includes(key));

export function focused(state: State): Item | undefined {
  return itemAt(state, state.focus);
}

export function twinOf(state: Shown, span: Pick<Item, "label" | "fragments">): Item | undefined {
  const wanted = signature(state.text, span);
  return itemsOf(state).find((item) => signature(state.text, item) === wanted);
}

/** More likely wrong than right. */
export const isDoubtful = ({ confidence = 1 }: Item) => confidence < 0.5;

export const questionOf = ({ details }: Item) => details.find((x) => x.kind === "question")?.value;

export const isFlagged = (item: Item) => Boolean(item.mention?.flag || questionOf(item));

/** The first thing that waits for a person. */
export function withFirstInFocus(state: State): State {
  const first = itemsOf(state).find((item) => !item.mention || isFlagged(item));
  return { ...state, focus: first?.key ?? null };
}
