/** A new mention gets its label's default attributes, and so does one that is relabelled. */
import { overlap } from "./fragments";
import { graphOf } from "./links";
import { allowedFor } from "./scheme";
import { type Detail, detailKey, type Mention, type State, type Work } from "./state";

export function withDefaults(before: Work, { work, scheme }: State): Work {
  if (before.mentions === work.mentions || scheme.attributes.every((x) => x.default === null))
    return work;
  const [earlier, now] = [graphOf(before).mentions, new Set(work.mentions)];
  const replaced = before.mentions.filter((mention) => !now.has(mention));
  // A split's parts, and a mention whose ends have moved, already have what the person gave it.
  const isHeir = ({ label, fragments }: Mention) =>
    replaced.some((old) => old.label === label && overlap(old.fragments, fragments));
  const fresh = work.mentions.filter((x) => earlier.get(x.id)?.label !== x.label && !isHeir(x));
  if (!fresh.length) return work;
  const details = new Map(work.details);
  for (const { id, label } of fresh) {
    const allowed = allowedFor(scheme, label).attributes;
    for (const type of scheme.attributes) {
      const { name, default: value } = type;
      if (value === null) continue;
      const detail: Detail = { kind: "attribute", mention: id, name, other: "", value };
      const own = details.get(detailKey(detail));
      if (allowed.includes(type)) details.set(detailKey(detail), own ?? detail);
      else if (own?.value === value) details.delete(detailKey(detail));
    }
  }
  return { ...work, details };
}
