/** Commands on what is said about the focused mention. A suggestion is accepted by any of them. */
import { added, type Command, edit, withWork } from "./commands";
import { focused, itemsOf } from "./items";
import { type Detail, detailKey, type State } from "./state";

type Which = Pick<Detail, "kind" | "name" | "event">;

/** The state in which the item is an annotation, and that annotation's id. */
export function annotated(state: State, key: string | null): [State, string | null] {
  const item = itemsOf(state).find((candidate) => candidate.key === key);
  if (!item || item.mention) return [state, item?.key ?? null];
  const next = added(state, item);
  return [next, next.focus];
}

function withDetail(state: State, detail: Omit<Detail, "value">, value: string | null): State {
  const key = detailKey(detail);
  if ((state.work.details.get(key)?.value ?? null) === value) return state;
  const details = new Map(state.work.details);
  if (value === null) details.delete(key);
  else details.set(key, { ...detail, value });
  return withWork(state, { details });
}

/** Null removes it. */
export const setDetail = (which: Which, value: string | null) =>
  edit((state) => {
    if (value === null && !focused(state)?.mention) return state;
    const [next, mention] = annotated(state, state.focus);
    return mention ? withDetail(next, { ...which, mention, other: "" }, value) : state;
  });

/** With the attribute that this document uses for it, or else the project's. */
export const toggleNegation =
  (declared: readonly { name: string; values: string[] }[]): Command =>
  (state) => {
    const denies = ({ name, value }: { name: string; value: string }) =>
      /^neg/i.test(value || name);
    const usedIn = (details: Iterable<Detail> = []) =>
      [...details].find((detail) => detail.kind === "attribute" && denies(detail));
    const own = usedIn(focused(state)?.details);
    const offered = declared.flatMap(({ name, values }) =>
      (values.length ? values : [""]).map((value) => ({ name, value })),
    );
    const negation = own ?? usedIn(state.work.details.values()) ?? offered.find(denies);
    if (!negation) return state;
    return setDetail(
      { kind: "attribute", name: negation.name, ...(own?.event && { event: own.event }) },
      own ? null : negation.value,
    )(state);
  };

/** From the focused item to the one with this key. */
export const relate = (typed: string, key: string) =>
  edit((state) => {
    const name = typed.trim().split(/\s+/).join("_");
    const [between, other] = annotated(state, key);
    const [next, mention] = annotated(between, state.focus);
    if (!name || !mention || !other || mention === other) return state;
    return { ...withDetail(next, { kind: "relation", mention, name, other }, ""), focus: mention };
  });

export const removeDetail = (detail: Detail) => edit((state) => withDetail(state, detail, null));
