/** Commands on a mention's codes. Each is a detail named TERMINOLOGY:CODE, with its term as value. */
import { edit, withWork } from "./commands";
import { annotated } from "./details";
import { type Code, codeDetail, type Detail, detailKey, type Item } from "./state";

export const NO_CONCEPT = { code: "NO_CONCEPT", term: "No suitable concept" };

export const isOf = (terminology: string, { name }: Pick<Code, "name">) =>
  name.toLowerCase().startsWith(`${terminology.toLowerCase()}:`);

/** With its terminology before it, unless that is its own prefix. */
export function shownName(name: string): string {
  const [terminology = ""] = name.split(":");
  const code = name.slice(terminology.length + 1);
  return isOf(terminology, { name: code }) ? code : `${terminology} ${code}`;
}

/** An annotation's own, or those that a suggestion would bring. */
export function codesOf({ mention, details, codes = [] }: Item): readonly Code[] {
  if (!mention) return codes;
  return details
    .filter(({ kind }) => kind === "code")
    .map(({ name, value, release = "" }) => ({ name, term: value, release }));
}

const isNoConcept = ({ name }: Pick<Code, "name">) => name.endsWith(`:${NO_CONCEPT.code}`);

/** In place of the focused item's codes of that terminology, or `beside` them. */
export const setCode = (code: Code, beside = false) =>
  changed((own) => {
    const [terminology = ""] = code.name.split(":");
    const stays = (x: Detail) => beside && !isNoConcept(x) && !isNoConcept(code);
    return own.filter((x) => !isOf(terminology, x) || stays(x));
  }, code);

export const removeCode = (name: string) => changed((own) => own.filter((x) => x.name !== name));

function changed(kept: (own: Detail[]) => Detail[], fresh?: Code) {
  return edit((state) => {
    const [next, id] = annotated(state, state.focus);
    if (!id) return state;
    const details = new Map(next.work.details);
    const own = [...details.values()].filter((x) => x.kind === "code" && x.mention === id);
    for (const detail of own) details.delete(detailKey(detail));
    for (const detail of [...kept(own), ...(fresh ? [codeDetail(id, fresh)] : [])])
      details.set(detailKey(detail), detail);
    return withWork(next, { details });
  });
}
