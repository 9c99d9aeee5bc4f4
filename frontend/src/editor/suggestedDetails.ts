/**
 * Which suggested details are open, and the work as the page shows it with them.
 *
 * One is open while its mentions are on the page, it is not rejected, and its mention has nothing
 * of that type but a default, or links that were suggested too. The server has the same rules, for exports.
 */
import { rejectionKey, rejectionOf } from "./rejections";
import { allowedFor, takes } from "./scheme";
import {
  type Detail,
  detailKey,
  type OpenDetail,
  type ShownDetail,
  signature,
  type Span,
  type State,
  type SuggestedDetail,
  type Suggestion,
  unusedNumber,
  type Work,
} from "./state";

export type Shown = Pick<
  State,
  "text" | "work" | "suggestions" | "suggestedDetails" | "scheme" | "filled"
>;

export interface Page {
  readonly suggestions: readonly Suggestion[];
  readonly open: readonly OpenDetail[];
  /** For drawing only: suggestions are among its mentions, and open details among its details. */
  readonly work: Work;
}

const pages = new WeakMap<Work, { shown: Shown; page: Page }>();
const opened = new WeakMap<SuggestedDetail, OpenDetail>();

/** Finished work shows nothing suggested. */
export function pageOf(shown: Shown): Page {
  const { text, work, suggestedDetails, scheme } = shown;
  const last = pages.get(work);
  if (
    last?.shown.suggestions === shown.suggestions &&
    last.shown.suggestedDetails === suggestedDetails &&
    last.shown.scheme === scheme
  )
    return last.page;
  const keys = new Map(work.mentions.map((x) => [signature(text, x), x.id]));
  const suggestions = (work.status === "open" ? shown.suggestions : []).filter((span) => {
    const key = signature(text, span);
    return !keys.has(key) && !work.decisions.has(key);
  });
  const pending = suggestions.map((x) => ({ ...x, id: signature(text, x), flag: "" }));
  for (const { id } of pending) keys.set(id, id);
  const open = work.status === "open" && suggestedDetails.length ? openAmong(shown, keys) : [];
  const page = { suggestions, open, work };
  if (open.length) {
    const details = new Map([...work.details, ...open.map((x) => [detailKey(x), x] as const)]);
    page.work = { ...work, mentions: [...work.mentions, ...pending], details };
  }
  // Not the state itself, whose past would be kept alive.
  const { suggestions: all, filled } = shown;
  pages.set(work, {
    shown: { text, work, suggestions: all, suggestedDetails, scheme, filled },
    page,
  });
  return page;
}

/** What a detail settles: its type for its mention, and the link between its two ends. */
function placesOf({ kind, mention, name, other }: Detail): string[] {
  if (kind === "code") return [`${mention} code ${name.split(":")[0]?.toLowerCase()}`];
  const own = `${mention} ${kind === "field_link" ? "relation" : kind} ${name}`;
  return other ? [own, [mention, other].sort().join(" with ")] : [own];
}

function openAmong({ text, work, suggestedDetails, scheme }: Shown, keys: Map<string, string>) {
  const isDefault = ({ kind, name, value }: Detail) =>
    kind === "attribute" && scheme.attributes.some((x) => x.name === name && x.default === value);
  const ids = new Set(work.mentions.map(({ id }) => id));
  const keyOf = (span: Span | null) => (span ? keys.get(signature(text, span)) : "");
  const links = suggestedDetails.filter(({ target }) => target);
  const offered = new Set(links.map((x) => [keyOf(x.mention), x.name, keyOf(x.target)].join()));
  const settled = new Set<string>();
  for (const x of work.details.values()) {
    if (isDefault(x) || (x.other && !ids.has(x.other))) continue;
    const isTaken = offered.has([x.mention, x.name, x.other].join());
    for (const place of placesOf(x).slice(isTaken ? 1 : 0)) settled.add(place);
  }
  return suggestedDetails.flatMap((suggested): OpenDetail[] => {
    const [mention, other] = [keyOf(suggested.mention), keyOf(suggested.target)];
    if (!mention || other === undefined || !isAllowed(scheme, suggested)) return [];
    const { kind, name, value } = suggested;
    const last = opened.get(suggested);
    const isSame = last?.mention === mention && last.other === other;
    const detail = isSame ? last : { kind, mention, name, other, value, suggested };
    opened.set(suggested, detail);
    // A suggestion gets its defaults and its codes when it is accepted.
    if (!ids.has(mention) && (kind === "code" || isDefault(detail))) return [];
    if (work.details.get(detailKey(detail))?.value === value) return [];
    if (placesOf(detail).some((place) => settled.has(place))) return [];
    const { rejections } = work;
    return rejections.size && rejections.has(rejectionKey(rejectionOf(text, suggested)))
      ? []
      : [detail];
  });
}

/** The scheme may have changed since it was suggested. */
function isAllowed(
  scheme: Shown["scheme"],
  { kind, name, value, mention, target }: SuggestedDetail,
) {
  const { attributes, relations, roles } = allowedFor(scheme, mention.label);
  const fits = (labels: string[]) => target !== null && takes(scheme, labels, target.label);
  switch (kind) {
    case "attribute":
      return attributes.some((x) => x.name === name && x.options.some((y) => y.value === value));
    case "relation":
      return relations.some((x) => x.name === name && fits(x.targets));
    case "field_link":
      return relations.some((x) => x.name === name && x.target_fields.includes(value));
    case "argument":
      return (roles ?? []).some((x) => x.name === name && fits(x.takes));
    case "code":
      return true;
  }
}

/** Makes details of those whose mentions are annotations. An argument joins the first event. */
export function withTaken(state: State, open: readonly OpenDetail[]): State {
  if (!open.length) return state;
  const { text, work } = state;
  const ids = new Map(work.mentions.map((x) => [signature(text, x), x.id]));
  const details = new Map(work.details);
  const events = [...details.values()].filter(({ kind }) => kind === "event");
  const firsts = new Map(events.toReversed().map(({ mention, event }) => [mention, event]));
  let isChanged = false;
  const put = (detail: Detail) => {
    details.set(detailKey(detail), detail);
    isChanged = true;
  };
  for (const { suggested } of open) {
    const { kind, name, value, release, target } = suggested;
    const mention = ids.get(signature(text, suggested.mention));
    const other = target ? ids.get(signature(text, target)) : "";
    if (!mention || other === undefined) continue;
    const detail: Detail = { kind, mention, name, other, value, ...(release && { release }) };
    if (kind === "argument" && !firsts.has(mention)) {
      const event = `E${unusedNumber()}`;
      firsts.set(mention, event);
      put({ kind: "event", mention, name: "", other: "", value: "", event });
    }
    put(kind === "argument" ? { ...detail, event: firsts.get(mention) } : detail);
  }
  return isChanged ? { ...state, work: { ...work, details } } : state;
}

/** More likely wrong than right. */
export const isUnsure = ({ suggested }: ShownDetail) => (suggested?.confidence ?? 1) < 0.5;

/** What follows its words on the page. */
export function markOf(detail: ShownDetail): string {
  if (!detail.suggested) return "";
  return isUnsure(detail) ? "??" : "?";
}

export const mostDoubtful = (open: readonly OpenDetail[]) =>
  open.toSorted((a, b) => (a.suggested.confidence ?? 1) - (b.suggested.confidence ?? 1))[0];
