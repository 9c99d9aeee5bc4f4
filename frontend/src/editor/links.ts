/** The links between a document's mentions: relations, events' arguments and equivalences. */
import type { Detail, Mention, ShownDetail, State, Work } from "./state";

export interface Link {
  readonly from: string;
  /** Null for a link to a field. */
  readonly to: string | null;
  /** That field's name, or "". */
  readonly field: string;
  readonly name: string;
  /** An equivalence is a chain through its members, and each link has that of its `from`. */
  readonly detail: ShownDetail;
}

export interface Graph {
  readonly mentions: ReadonlyMap<string, Mention>;
  readonly links: readonly Link[];
  /** By mention, the links that start or end at it. */
  readonly touching: ReadonlyMap<string, readonly Link[]>;
  /** By group, the members of each equivalence that has several, in reading order. */
  readonly groups: ReadonlyMap<number, readonly Detail[]>;
}

export function pushTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

const graphs = new WeakMap<Work, Graph>();

/** Only the links whose mentions are there. */
export function graphOf(work: Work): Graph {
  const known = graphs.get(work);
  if (known) return known;
  const mentions = new Map(work.mentions.map((mention) => [mention.id, mention]));
  const [links, groups] = [[] as Link[], new Map<number, Detail[]>()];
  for (const detail of work.details.values()) {
    const { kind, mention: from, other, name, group = 0 } = detail;
    if (!mentions.has(from)) continue;
    if (kind === "field_link") links.push({ from, to: null, field: detail.value, name, detail });
    else if (kind === "equivalence") pushTo(groups, group, detail);
    else if (mentions.has(other)) links.push({ from, to: other, field: "", name, detail });
  }
  const start = ({ mention }: Detail) => mentions.get(mention)?.fragments[0]?.[0] ?? 0;
  for (const [group, members] of groups) {
    if (members.length < 2) groups.delete(group);
    members.sort((a, b) => start(a) - start(b));
    members.forEach((detail, at) => {
      const to = members[at + 1]?.mention;
      if (to) links.push({ from: detail.mention, to, field: "", name: detail.name, detail });
    });
  }
  const touching = new Map<string, Link[]>();
  for (const link of links) {
    pushTo(touching, link.from, link);
    if (link.to && link.to !== link.from) pushTo(touching, link.to, link);
  }
  const graph = { mentions, links, touching, groups };
  graphs.set(work, graph);
  return graph;
}

export const linksIn = (work: Work) => graphOf(work).links;

export const linksAt = (work: Work, key: string) => graphOf(work).touching.get(key) ?? [];

/** The relations, arguments and links to fields that start at a mention. */
export const linksFrom = (work: Work, key: string) =>
  linksAt(work, key).filter(({ from, detail }) => from === key && detail.kind !== "equivalence");

/** The types of the links that went with the mentions that the last edit removed. */
export function lostLinks({ work, past }: State): string[] {
  const before = past.at(-1)?.work;
  if (!before || before.mentions === work.mentions) return [];
  const { mentions } = graphOf(work);
  const isLost = ({ mention, other }: Detail) =>
    [mention, other].some((id) => graphOf(before).mentions.has(id) && !mentions.has(id));
  // A split or a merge moves the details to its new mentions.
  const left = new Set(work.details.values());
  const kinds: Detail["kind"][] = ["relation", "argument", "equivalence", "field_link"];
  return [...before.details.values()]
    .filter((x) => kinds.includes(x.kind) && left.has(x) && isLost(x))
    .map(({ name }) => name);
}
