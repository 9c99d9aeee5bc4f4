/**
 * Events and equivalences that two tabs have both made, each under a number of its own.
 *
 * They are recognised by their mentions at every edit, so it does not matter which tab delivers a
 * later one, or whether the page has been loaded again.
 */
import { type Detail, detailKey } from "../state";

type Details = ReadonlyMap<string, Detail>;

/**
 * The saved id of an event. `own` has the ids of its trigger's events in this tab, and `saved` those
 * on the server, in order. A first event is the other tab's first, if neither tab knows the other's.
 */
export function savedEvent(
  event: string,
  own: readonly string[],
  saved: readonly string[],
): string {
  const [first] = saved;
  return first && event === own[0] && !saved.includes(event) && !own.includes(first)
    ? first
    : event;
}

export const eventsAmong = (details: Iterable<Detail>, mention: string) =>
  [...details].flatMap((x) => (x.kind === "event" && x.mention === mention ? [x.event ?? ""] : []));

/** The saved number of a group with these members: its own, or that of one that it has joined. */
export function savedGroup(
  { group, name }: Pick<Detail, "group" | "name">,
  members: readonly (string | undefined)[],
  saved: Details,
) {
  const all = [...saved.values()].filter((x) => x.group && x.name === name);
  if (all.some((x) => x.group === group)) return group;
  return all.find(({ mention }) => members.includes(mention))?.group ?? group;
}

/** Where a new member is in another group of its type too, its group joins that one. */
export function uniteGroups(
  details: Map<string, Detail>,
  saved: Details,
  isThere: (id: string) => boolean,
) {
  const members = [...details.values()].filter((x) => x.group && isThere(x.mention));
  for (const fresh of members.filter((x) => !saved.has(detailKey(x)))) {
    const { group, mention, name, event } = fresh;
    const twin = members.find(
      (x) => x.group !== group && x.mention === mention && x.name === name && x.event === event,
    );
    if (!twin) continue;
    for (const member of members.filter((x) => x.group === group && x.name === name)) {
      const moved = { ...member, group: twin.group };
      details.delete(detailKey(member));
      if (!details.has(detailKey(moved))) details.set(detailKey(moved), moved);
    }
    return uniteGroups(details, saved, isThere);
  }
}
