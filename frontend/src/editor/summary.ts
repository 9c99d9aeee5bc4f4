/** What a mention's tag and its row in the list say of it. */
import { fieldValue } from "./fields";
import { inWords } from "./fragments";
import { graphOf, linksAt, linksFrom } from "./links";
import { allowedFor, hasRole, isNegation, type Scheme, takes } from "./scheme";
import type { Detail, Item, ShownDetail, Span, Summary } from "./state";
import { markOf, pageOf, type Shown } from "./suggestedDetails";

const spelled = new WeakMap<Span["fragments"], string>();

/** The words of the mention that a link points at, or the value of its field. */
export function targetOf(shown: Shown, { kind, other, value }: Detail): string {
  if (kind === "field_link") return fieldValue(shown, value) || value;
  const fragments = graphOf(pageOf(shown).work).mentions.get(other)?.fragments ?? [];
  const words = spelled.get(fragments) ?? inWords(shown.text, fragments);
  spelled.set(fragments, words);
  return words;
}

const PLAIN = { attributes: "", isNegated: false, targets: "", lacks: "" };

const isRequired = (type: { is_required: boolean }) => type.is_required;
const hasRequirements = ({ attributes, relations, roles }: ReturnType<typeof allowedFor>) =>
  attributes.some(isRequired) || relations.some(isRequired) || Boolean(roles?.some(isRequired));

/** `labels` counts the page's mentions by label. What is suggested counts as being there. */
export function summaryOf(
  shown: Shown,
  item: Pick<Item, "label" | "key" | "mention" | "details" | "suggested">,
  labels: ReadonlyMap<string, number>,
): Summary {
  const [{ scheme }, { work }, { label, key, details, suggested }] = [shown, pageOf(shown), item];
  const allowed = allowedFor(scheme, label);
  if (!details.length && !suggested.length && !hasRequirements(allowed))
    return { ...PLAIN, isUnlinked: wantsLink(scheme, label) && !linksAt(work, key).length };
  const isReplaced = (own: Detail) => suggested.some((x) => x.name === own.name && !own.event);
  const said: ShownDetail[] = [...details.filter((x) => !isReplaced(x)), ...suggested].filter(
    ({ kind }) => kind === "attribute",
  );
  const outgoing = linksFrom(work, key);
  const isDefault = ({ name, value }: Detail) =>
    value !== "" && allowed.attributes.some((x) => x.name === name && x.default === value);
  // A mention can't be its own target.
  const hasTarget = (list: string[]) =>
    [...labels].some(
      ([other, amount]) => (other !== label || amount > 1) && takes(scheme, list, other),
    );
  const isLinked = (name: string) =>
    outgoing.some((x) => x.name === name) || details.some((x) => x.group && x.name === name);
  const events = details.filter(({ kind }) => kind === "event").map(({ event }) => event);
  const isInEach = (role: { name: string }) =>
    (events.length ? events : [undefined]).every((event, at) =>
      outgoing.some(
        (x) => (x.detail.suggested ? at === 0 : x.detail.event === event) && hasRole(x, role),
      ),
    );
  // What the document has nothing to fill with is not asked for.
  const lacking = [
    ...allowed.attributes.filter(
      (x) =>
        x.is_required &&
        (item.mention !== null || x.default === null) &&
        !said.some(({ name }) => name === x.name),
    ),
    ...allowed.relations.filter(
      (x) => x.is_required && !isLinked(x.name) && (x.target_fields.length || hasTarget(x.targets)),
    ),
    ...(allowed.roles ?? []).filter((x) => x.is_required && !isInEach(x) && hasTarget(x.takes)),
  ];
  const targets = [
    ...new Set(outgoing.map(({ detail }) => targetOf(shown, detail) + markOf(detail))),
  ];
  return {
    attributes: said
      .filter((x) => x.suggested ?? !isDefault(x))
      .map((x) => (x.value || x.name) + markOf(x))
      .join(", "),
    isNegated: said.some(({ name, value, event }) => !event && isNegation(scheme, name, value)),
    targets: targets.length ? `→ ${targets.join(", ")}` : "",
    isUnlinked: wantsLink(scheme, label) && !linksAt(work, key).length,
    lacks: lacking.map(({ name }) => name).join(", "),
  };
}

/** A type that any label may have says nothing of this one. */
const wantsLink = (scheme: Scheme, label: string) =>
  allowedFor(scheme, label).relations.some((x) => !x.is_equivalence && x.sources.includes(label));
