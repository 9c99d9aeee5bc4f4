/**
 * A mention that gets another label loses the details that the scheme does not allow it then, and
 * the codes that are outside its branch.
 *
 * What did not fit its old label either came with a file, and stays.
 */
import { graphOf } from "./links";
import { allowedFor, hasRole, takes } from "./scheme";
import { type Detail, detailKey, type Mention, type State, type Work } from "./state";

type Rules = Pick<State, "scheme" | "outside">;

function fits(
  { scheme, outside }: Rules,
  detail: Detail,
  mentions: ReadonlyMap<string, Mention>,
): boolean {
  const [label = "", target = ""] = [detail.mention, detail.other].map(
    (x) => mentions.get(x)?.label,
  );
  const { attributes, relations, roles } = allowedFor(scheme, label);
  const isIts = ({ name }: { name: string }) => name === detail.name;
  switch (detail.kind) {
    case "attribute":
      return attributes.some(isIts);
    case "relation":
      return relations.some((x) => isIts(x) && takes(scheme, x.targets, target));
    case "field_link":
      return relations.some(isIts);
    case "equivalence":
      return scheme.relations.some(
        (x) => isIts(x) && takes(scheme, [...x.sources, ...x.targets], label),
      );
    case "code":
      return !outside.get(detail.name)?.includes(label);
    case "event":
      return roles !== null;
    case "argument":
      return (roles ?? []).some((x) => hasRole(detail, x) && takes(scheme, x.takes, target));
    default:
      return true;
  }
}

/** Those of the work's details that have ceased to fit since `before`, and what hangs on them. */
function misfitsIn(work: Work, before: Work, rules: Rules): Detail[] {
  if (before.mentions === work.mentions) return [];
  const then = graphOf(before).mentions;
  if (work.mentions.every(({ id, label }) => (then.get(id)?.label ?? label) === label)) return [];
  const { mentions: now, groups } = graphOf(work);
  const details = [...work.details.values()].filter(
    (x) => now.has(x.mention) && (!x.other || now.has(x.other)),
  );
  const unfit = new Set(details.filter((x) => fits(rules, x, then) && !fits(rules, x, now)));
  const events = new Set([...unfit].flatMap((x) => (x.kind === "event" ? [x.event] : [])));
  const isLeftAlone = ({ group = 0 }: Detail) =>
    groups.get(group)?.filter((x) => !unfit.has(x)).length === 1;
  return details.filter(
    (x) => unfit.has(x) || events.has(x.event) || events.has(x.other_event) || isLeftAlone(x),
  );
}

export function withoutMisfits(before: Work, state: State): State {
  const misfits = misfitsIn(state.work, before, state);
  if (!misfits.length) return state;
  const details = new Map(state.work.details);
  for (const detail of misfits) details.delete(detailKey(detail));
  return { ...state, work: { ...state.work, details } };
}

/** The names of the attributes, links, roles and codes that the last edit's relabelling took. */
export function lostByRelabelling(state: State): string[] {
  const { work, past, scheme } = state;
  const before = past.at(-1)?.work;
  if (!before) return [];
  const isDefault = ({ kind, name, value }: Detail) =>
    kind === "attribute" && scheme.attributes.some((x) => x.name === name && x.default === value);
  const lost = misfitsIn({ ...work, details: before.details }, before, state);
  const named = ({ kind, name, value }: Detail) =>
    kind === "code" ? `the code “${value || name}”` : name;
  const isGone = (x: Detail) => !work.details.has(detailKey(x));
  return [...new Set(lost.filter((x) => x.name && !isDefault(x) && isGone(x)).map(named))];
}
