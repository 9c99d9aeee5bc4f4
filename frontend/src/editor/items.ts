/** Annotations and open suggestions as one list. What an edit leaves alone stays the same object. */
import { count } from "../shell/wording";
import { pushTo } from "./links";
import {
  type Detail,
  extent,
  type Item,
  type Mention,
  type OpenDetail,
  signature,
  type State,
  type Suggestion,
  type Summary,
} from "./state";
import { pageOf, type Page, type Shown } from "./suggestedDetails";
import { summaryOf } from "./summary";

const lists = new WeakMap<Page, Item[]>();
const drawn = new WeakMap<Mention | Suggestion, Item>();

/** In reading order. Finished work shows no suggestions. */
export function itemsOf(shown: Shown): readonly Item[] {
  const [{ text, work }, page] = [shown, pageOf(shown)];
  const known = lists.get(page);
  if (known) return known;
  const [details, suggestedFor] = [new Map<string, Detail[]>(), new Map<string, OpenDetail[]>()];
  for (const detail of work.details.values()) pushTo(details, detail.mention, detail);
  for (const detail of page.open) pushTo(suggestedFor, detail.mention, detail);
  const open = page.suggestions;
  const labels = new Map<string, number>();
  for (const { label } of [...work.mentions, ...open])
    labels.set(label, (labels.get(label) ?? 0) + 1);
  const itemOf = (span: Mention | Suggestion, mention: Mention | null) => {
    const own = (mention && details.get(mention.id)) ?? [];
    const key = mention?.id ?? signature(text, span);
    const said = { key, mention, details: own, suggested: suggestedFor.get(key) ?? [] };
    const summary = summaryOf(shown, { label: span.label, ...said }, labels);
    const last = drawn.get(span);
    if (last && isAlike(last, said, summary)) return last;
    const item: Item = { ...span, ...summary, ...said, place: extent(span) };
    drawn.set(span, item);
    return item;
  };
  const items = [...work.mentions.map((x) => itemOf(x, x)), ...open.map((x) => itemOf(x, null))];
  items.sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1]);
  lists.set(page, items);
  return items;
}

const areSame = <T>(some: readonly T[], others: readonly T[]) =>
  some.length === others.length && some.every((x, at) => x === others[at]);

const isAlike = (item: Item, said: Pick<Item, "details" | "suggested">, summary: Summary) =>
  item.attributes === summary.attributes &&
  item.isNegated === summary.isNegated &&
  item.targets === summary.targets &&
  item.isUnlinked === summary.isUnlinked &&
  item.lacks === summary.lacks &&
  areSame(item.details, said.details) &&
  areSame(item.suggested, said.suggested);

/** Without the annotations of hidden labels. Suggestions stay, since Enter accepts them. */
export function itemsInView(state: State): readonly Item[] {
  const { hidden, focus } = state;
  const items = itemsOf(state);
  if (!hidden.size) return items;
  return items.filter((x) => isUnsettled(x) || x.key === focus || !hidden.has(x.label));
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
export const isDoubtful = ({ confidence = 1 }: Pick<Item, "confidence">) => confidence < 0.5;

/** It is a suggestion, or has some. */
export const isUnsettled = (item: Item) => !item.mention || item.suggested.length > 0;

/** The mentions and the details that accepting the document would take. */
export function suggestedIn(state: State): string {
  const { suggestions, open } = pageOf(state);
  const parts = [
    suggestions.length > 0 && count(suggestions.length, "suggestion"),
    open.length > 0 && count(open.length, "suggested detail"),
  ];
  return parts.filter(Boolean).join(", ");
}

export const questionOf = ({ details }: Item) => details.find((x) => x.kind === "question")?.value;

export const isFlagged = (item: Item) => Boolean(item.mention?.flag || questionOf(item));

/** The first thing that waits for a person. */
export function withFirstInFocus(state: State): State {
  const first = itemsOf(state).find((item) => isUnsettled(item) || isFlagged(item));
  return { ...state, focus: first?.key ?? null };
}
