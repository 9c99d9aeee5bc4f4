/**
 * Commands on events and equivalences.
 *
 * A mention of an event's label triggers one event without a word being said. That event becomes a
 * detail once it has an argument or a sibling. What is said about the mention is said about its
 * first event, so only the further ones are named in attributes and links.
 */
import { edit } from "./commands";
import { annotated, withDetails } from "./details";
import { graphOf } from "./links";
import { type Detail, detailKey, type State, unusedNumber } from "./state";

const detailsOf = (state: State, kind: Detail["kind"], id: string) =>
  [...state.work.details.values()].filter((x) => x.kind === kind && x.mention === id);

export const eventsOf = (state: State, id: string) =>
  detailsOf(state, "event", id).map(({ event = "" }) => event);

function withNewEvent(state: State, mention: string): [State, string] {
  const event = `E${unusedNumber()}`;
  const detail: Detail = { kind: "event", mention, name: "", other: "", value: "", event };
  return [withDetails(state, [detail]), event];
}

/** The state in which a mention's first event is a detail, and that event's id. */
export function withFirstEvent(state: State, mention: string): [State, string] {
  const [first] = eventsOf(state, mention);
  return first ? [state, first] : withNewEvent(state, mention);
}

/** A further one, on the focused mention. */
export const addEvent = edit((state) => {
  const [next, mention] = annotated(state, state.focus);
  return mention ? withNewEvent(withFirstEvent(next, mention)[0], mention)[0] : state;
});

/** With all that is said about it. Notes and codes stay with the trigger. */
export const removeEvent = (mention: string, event: string) =>
  edit((state) => {
    const [first, second] = eventsOf(state, mention);
    const heir = event === first ? second : undefined;
    const details = [...state.work.details.values()];
    const isOwn = ({ kind }: Detail) => kind === "event" || kind === "argument";
    const isOfFirst = (x: Detail) =>
      (x.mention === mention && !x.event && !["note", "question", "code"].includes(x.kind)) ||
      (x.other === mention && !x.other_event);
    const gone = details.filter(
      (x) => x.event === event || x.other_event === event || (heir && isOfFirst(x)),
    );
    const promoted = details.filter(
      (x) =>
        heir && !gone.includes(x) && ((x.event === heir && !isOwn(x)) || x.other_event === heir),
    );
    const renamed = promoted.map((old) => {
      const { event: own, other_event: others, ...rest } = old;
      const detail: Detail = {
        ...rest,
        ...(own && (own !== heir || isOwn(old)) && { event: own }),
        ...(others && others !== heir && { other_event: others }),
      };
      const note = old.kind === "note" && state.work.details.get(detailKey(detail))?.value;
      return note ? { ...detail, value: `${note} / ${old.value}` } : detail;
    });
    return withDetails(state, renamed, [...gone, ...promoted]);
  });

/** Puts two mentions in one equivalence, with all that either was equivalent to. */
export function withEquivalence(state: State, name: string, ids: readonly string[]): State {
  const own = ids
    .flatMap((id) => detailsOf(state, "equivalence", id))
    .filter((x) => x.name === name);
  const numbers = new Set(own.map(({ group }) => group));
  const members = [...state.work.details.values()].filter((x) => x.group && numbers.has(x.group));
  // The largest group keeps its number, so that the fewest details change.
  const size = ({ group }: Detail) => members.filter((x) => x.group === group).length;
  const group = own.toSorted((a, b) => size(b) - size(a))[0]?.group ?? unusedNumber();
  const fresh = ids
    .filter((id) => !own.some(({ mention }) => mention === id))
    .map((mention): Detail => ({ kind: "equivalence", mention, name, other: "", value: "" }));
  const joined = [...members, ...fresh].map((member) => ({ ...member, group }));
  return withDetails(state, joined, members);
}

/** The last but one takes the last with it. */
export const leaveEquivalence = (mention: string, name: string) =>
  edit((state) => {
    const gone = [...graphOf(state.work).groups.values()].flatMap((members) => {
      const own = members.filter((x) => x.mention === mention && x.name === name);
      return own.length && members.length - own.length < 2 ? members : own;
    });
    return withDetails(state, [], gone);
  });
