/** What a mention's tag and its row in the list say of it. */
import { fieldValue } from "./fields";
import { inWords } from "./fragments";
import { graphOf, linksAt, linksFrom } from "./links";
import { allowedFor, hasRole, isNegation, type Scheme, takes } from "./scheme";
import type { Detail, Span, State, Summary } from "./state";

export type Shown = Pick<State, "text" | "work" | "suggestions" | "scheme" | "filled">;

const spelled = new WeakMap<Span["fragments"], string>();

/** The words of the mention that a link points at, or the value of its field. */
export function targetOf(shown: Shown, { kind, other, value }: Detail): string {
  if (kind === "field_link") return fieldValue(shown, value) || value;
  const fragments = graphOf(shown.work).mentions.get(other)?.fragments ?? [];
  const words = spelled.get(fragments) ?? inWords(shown.text, fragments);
  spelled.set(fragments, words);
  return words;
}

/** `id` is null for a suggestion. `labels` are those that the page has mentions of. */
export function summaryOf(
  shown: Shown,
  { label }: Span,
  id: string | null,
  details: readonly Detail[],
  labels: readonly string[],
): Summary {
  const { scheme, work } = shown;
  const allowed = allowedFor(scheme, label);
  const said = details.filter(({ kind }) => kind === "attribute");
  const outgoing = id ? linksFrom(work, id) : [];
  const isDefault = ({ name, value }: Detail) =>
    value !== "" && allowed.attributes.some((x) => x.name === name && x.default === value);
  const hasTarget = (list: string[]) => labels.some((other) => takes(scheme, list, other));
  const isLinked = (name: string) =>
    outgoing.some((x) => x.name === name) || details.some((x) => x.group && x.name === name);
  const events = details.filter(({ kind }) => kind === "event").map(({ event }) => event);
  const isInEach = (role: { name: string }) =>
    events.length > 0 &&
    events.every((event) => outgoing.some((x) => x.detail.event === event && hasRole(x, role)));
  // What the document has nothing to fill with is not asked for.
  const lacking = [
    ...allowed.attributes.filter(
      (x) =>
        x.is_required &&
        (id !== null || x.default === null) &&
        !said.some(({ name }) => name === x.name),
    ),
    ...allowed.relations.filter(
      (x) => x.is_required && !isLinked(x.name) && (x.target_fields.length || hasTarget(x.targets)),
    ),
    ...(allowed.roles ?? []).filter((x) => x.is_required && !isInEach(x) && hasTarget(x.takes)),
  ];
  const targets = [...new Set(outgoing.map(({ detail }) => targetOf(shown, detail)))];
  return {
    attributes: said
      .filter((x) => !isDefault(x))
      .map(({ name, value }) => value || name)
      .join(", "),
    isNegated: said.some(({ name, value, event }) => !event && isNegation(scheme, name, value)),
    targets: targets.length ? `→ ${targets.join(", ")}` : "",
    isUnlinked: wantsLink(scheme, label) && !(id && linksAt(work, id).length),
    lacks: lacking.map(({ name }) => name).join(", "),
  };
}

/** A type that any label may have says nothing of this one. */
const wantsLink = (scheme: Scheme, label: string) =>
  allowedFor(scheme, label).relations.some((x) => !x.is_equivalence && x.sources.includes(label));
