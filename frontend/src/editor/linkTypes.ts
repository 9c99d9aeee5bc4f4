/** The ways in which the scheme lets one item be linked to a target, and making such a link. */
import { annotated, withDetails } from "./details";
import { withEquivalence, withFirstEvent } from "./events";
import { fieldIn } from "./fields";
import { linksFrom } from "./links";
import { allowedFor, hasRole, takes } from "./scheme";
import type { Detail, Item, State } from "./state";

export interface LinkType {
  readonly kind: "relation" | "argument" | "equivalence" | "field_link";
  readonly name: string;
  /** Given only for a second or later event of the source, or of the target. */
  readonly event?: string;
  readonly otherEvent?: string;
  /** For a person to choose by. Equal titles are the same way to link. */
  readonly title: string;
}

/** An item, or the key of a field. */
export type Target = Item | string;

export const keyOf = (target: Target) => (typeof target === "string" ? target : target.key);

const furtherEvents = ({ details }: Item) =>
  details.flatMap(({ kind, event }) => (kind === "event" ? [event] : [])).slice(1);

export function typesBetween(state: State, source: Item, target: Target): LinkType[] {
  const { scheme } = state;
  const { relations, roles } = allowedFor(scheme, source.label);
  if (typeof target === "string") {
    const fitting = relations.filter((x) => x.target_fields.includes(fieldIn(state, target) ?? ""));
    return fitting.map(({ name }) => ({ kind: "field_link", name, title: name }));
  }
  if (target.key === source.key) return [];
  const directed = [
    ...(roles ?? [])
      .filter((x) => takes(scheme, x.takes, target.label))
      .map(({ name }) => ({ kind: "argument" as const, name })),
    ...relations
      .filter((x) => !x.is_equivalence && takes(scheme, x.targets, target.label))
      .map(({ name }) => ({ kind: "relation" as const, name })),
  ];
  const equivalences = relations
    .filter((x) => x.is_equivalence && takes(scheme, x.targets, target.label))
    .map(({ name }): LinkType => ({ kind: "equivalence", name, title: name }));
  const [own, others] = [furtherEvents(source), furtherEvents(target)];
  const withEvents = [undefined, ...own].flatMap((event, at) =>
    directed.flatMap((type) =>
      [undefined, ...others].map((otherEvent, to): LinkType => {
        const from = own.length ? ` of event ${at + 1}` : "";
        const title = type.name + from + (others.length ? `, to its event ${to + 1}` : "");
        return { ...type, event, otherEvent, title };
      }),
    ),
  );
  return [...withEvents, ...equivalences];
}

/** It accepts an end that is a suggestion. A role that is not repeated loses what it had. */
export function withLink(state: State, source: Item, target: Target, type: LinkType): State {
  const { kind, name, event, otherEvent } = type;
  const [withSource, mention] = annotated(state, source.key);
  if (!mention) return state;
  const said = { kind, mention, name, other: "", value: "", ...(event && { event }) };
  if (typeof target === "string")
    return withDetails(withSource, [{ ...said, value: fieldIn(state, target) ?? "" }]);
  const [next, other] = annotated(withSource, target.key);
  if (!other) return state;
  if (kind === "equivalence") return withEquivalence(next, name, [mention, other]);
  const link: Detail = { ...said, other, ...(otherEvent && { other_event: otherEvent }) };
  if (kind === "relation") return withDetails(next, [link]);
  const [triggered, first] = withFirstEvent(next, mention);
  const role = allowedFor(state.scheme, source.label).roles?.find((x) => x.name === name);
  const filled = linksFrom(triggered.work, mention)
    .map(({ detail }) => detail)
    .filter((x) => x.kind === "argument" && x.event === (event ?? first) && hasRole(x, type));
  if (filled.some((x) => x.other === other && x.other_event === otherEvent)) return triggered;
  const argument = { ...link, event: event ?? first };
  return withDetails(triggered, [argument], role?.is_repeated ? [] : filled);
}
