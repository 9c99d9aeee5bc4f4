/** The details that a person has turned down. They name mentions by their words alone. */
import { type Characters, type Fragment, tidy } from "./fragments";
import { graphOf } from "./links";
import type { Detail, Rejection, Span, State, SuggestedDetail, Work } from "./state";

type Said = Pick<SuggestedDetail, "kind" | "name" | "value" | "mention" | "target">;

const KINDS: readonly string[] = ["attribute", "relation", "argument", "field_link", "code"];
const isSuggestible = (kind: string): kind is Said["kind"] => KINDS.includes(kind);

const spelled = (text: Characters, fragments: readonly Fragment[] = []) =>
  tidy(text, fragments).map((fragment) => [...fragment]);

export const rejectionKey = ({ kind, name, value, fragments, target }: Rejection) =>
  JSON.stringify([kind, name, value, fragments, target]);

export const rejectionOf = (text: Characters, said: Said): Rejection => ({
  kind: said.kind,
  name: said.name,
  value: said.kind === "code" ? "" : said.value,
  fragments: spelled(text, said.mention.fragments),
  target: spelled(text, said.target?.fragments),
});

/** The key of the rejection that would turn a detail down, if any could. */
export function rejectionKeyFor(
  text: Characters,
  { kind, name, value }: Detail,
  mention: Span | undefined,
  target: Span | null = null,
) {
  if (!mention || !isSuggestible(kind)) return "";
  return rejectionKey(rejectionOf(text, { kind, name, value, mention, target }));
}

function withAll(work: Work, fresh: readonly Rejection[]): Work {
  const unknown = fresh.filter((x) => x.fragments.length && !work.rejections.has(rejectionKey(x)));
  if (!unknown.length) return work;
  const keyed = unknown.map((x) => [rejectionKey(x), x] as const);
  return { ...work, rejections: new Map([...work.rejections, ...keyed]) };
}

export function withRejected(state: State, said: readonly Said[]): State {
  const work = withAll(
    state.work,
    said.map((x) => rejectionOf(state.text, x)),
  );
  return work === state.work ? state : { ...state, work };
}

/** What was turned down for some words stays so when their ends move. */
export function withRejectionsMoved(
  state: State,
  from: readonly Fragment[],
  to: readonly Fragment[],
): State {
  const old = JSON.stringify(spelled(state.text, from));
  const moved = (its: number[][]) => (JSON.stringify(its) === old ? spelled(state.text, to) : its);
  const copies = [...state.work.rejections.values()].map((x) => ({
    ...x,
    fragments: moved(x.fragments),
    target: moved(x.target),
  }));
  const work = withAll(state.work, copies);
  return work === state.work ? state : { ...state, work };
}

/** A detail that an edit takes from mentions which stay counts as rejected. */
export function withRemovalsRejected(before: Work, state: State): State {
  const { work, scheme } = state;
  if (before.details === work.details) return state;
  const [then, now] = [graphOf(before).mentions, graphOf(work).mentions];
  const staying = (id: string) => (then.get(id) === now.get(id) ? now.get(id) : undefined);
  const removed: Said[] = [];
  for (const [key, { kind, name, value, ...ids }] of before.details) {
    const left = work.details.get(key);
    if (left?.value === value || (left && kind === "code") || !isSuggestible(kind)) continue;
    const [mention, target = null] = [staying(ids.mention), staying(ids.other)];
    const wasDefault = scheme.attributes.some((x) => x.name === name && x.default === value);
    if (mention && (target || !ids.other) && !(left && wasDefault))
      removed.push({ kind, name, value, mention, target });
  }
  return withRejected(state, removed);
}
