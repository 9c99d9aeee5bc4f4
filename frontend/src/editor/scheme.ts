/** What a project's scheme allows for the mentions of a label. */
import type { Schema } from "../api/client";

export type Scheme = Readonly<
  Pick<Schema["Project"], "attributes" | "relations" | "events" | "document_fields">
>;

export const NO_SCHEME: Scheme = { attributes: [], relations: [], events: [], document_fields: [] };

export interface Allowed {
  readonly attributes: readonly Schema["Attribute"][];
  /** The types of relation and equivalence that may start at it. */
  readonly relations: readonly Schema["RelationType"][];
  /** Null unless it triggers events. */
  readonly roles: readonly Schema["EventRole"][] | null;
}

/** `list` has labels' names, or <ENTITY>, <EVENT> and <ANY>. */
export function takes(scheme: Scheme, list: readonly string[], label: string): boolean {
  if (list.includes(label) || list.includes("<ANY>")) return true;
  return list.includes(scheme.events.some((x) => x.label === label) ? "<EVENT>" : "<ENTITY>");
}

const known = new WeakMap<Scheme, Map<string, Allowed>>();

export function allowedFor(scheme: Scheme, label: string): Allowed {
  const byLabel = known.get(scheme) ?? new Map<string, Allowed>();
  const allowed = byLabel.get(label) ?? {
    attributes: scheme.attributes.filter((x) => takes(scheme, x.applies_to, label)),
    relations: scheme.relations.filter((x) => takes(scheme, x.sources, label)),
    roles: scheme.events.find((x) => x.label === label)?.roles ?? null,
  };
  known.set(scheme, byLabel.set(label, allowed));
  return allowed;
}

/** brat numbers a role that an event has twice: Theme, Theme2. */
export const hasRole = ({ name }: { name: string }, role: { name: string }) =>
  name === role.name || name.replace(/\d+$/, "") === role.name;

export function isNegation({ attributes }: Scheme, name: string, value: string): boolean {
  const options = attributes.find((x) => x.name === name)?.options ?? [];
  return options.some((x) => x.value === value && x.meaning === "negated");
}
