/** How well a reading of a coordination suits its words. The weights were set on CADEC's train split. */
import type { Kind, Word } from "./words";

type Phrase = readonly Word[];
export type Slots = readonly (readonly Word[][])[];

const SMALL_WORDS: (Kind | undefined)[] = ["link", "being", "owner", "article", "side", "degree"];
const has = (phrase: Phrase, kind: Kind) => phrase.some((word) => word.kind === kind);

export function likelihood(slots: Slots): number {
  const lists = slots.filter((slot) => slot.length > 1);
  let score = lists.reduce((sum, list) => sum + likeness(list), 0) - (lists.length - 1);
  for (const [at, slot] of slots.entries()) {
    const [shared] = slot;
    if (slot.length > 1 || !shared?.length) continue;
    const [listBefore, listAfter] = [slots[at - 1], slots[at + 1]];
    if (has(shared, "joiner")) score -= 2;
    score += listAfter ? asHead(shared) : asTail(shared);
    if (!listBefore && slots[at + 2]?.[0]?.length) score -= 0.9; // shared words on both sides
  }
  // Nothing is shared after "pain in the hip, knee or".
  const [head = [], tail = []] = [slots[0]?.[0], slots.at(-1)?.[0]];
  if (lists.length === 1 && has(head, "link") && tail.length) score -= 1.5;
  // Every mention says what is wrong, not only where.
  const onlyPlaces = (phrase: Phrase) =>
    phrase.every(({ kind }) => kind === "site" || SMALL_WORDS.includes(kind));
  if (slots.every((slot) => slot.some(onlyPlaces))) score -= 4;
  return score;
}

/** The choices of a list are alike: in length, in kind, and in having a preposition or none. */
function likeness(list: readonly Phrase[]): number {
  const lengths = list.map(
    (phrase) => phrase.filter(({ kind }) => !SMALL_WORDS.includes(kind)).length,
  );
  const differs = (kind: Kind) => new Set(list.map((phrase) => has(phrase, kind))).size - 1;
  const ends = list.map((phrase) => phrase.at(-1)?.kind);
  let score = -0.6 * (Math.max(...lengths) - Math.min(...lengths));
  score -= 1.2 * differs("link") + 0.8 * differs("finding") + 0.4 * differs("site");
  score -= 0.9 * differs("degree");
  if (ends.includes("site") && ends.includes("finding")) score -= 2;
  if (ends.some((kind) => SMALL_WORDS.includes(kind) && kind !== "side")) score -= 5;
  return score;
}

const HEAD_ENDS: Partial<Record<Kind, number>> = {
  link: 2,
  being: 2,
  owner: 2.1,
  article: 1,
  side: 0.8,
  degree: 0.3,
};

function asHead(head: Phrase): number {
  const kind = head.at(-1)?.kind;
  return (kind && HEAD_ENDS[kind]) ?? 0.6;
}

function asTail(tail: Phrase): number {
  return tail[0]?.kind === "link" ? 1.2 : has(tail, "finding") ? 0.7 : -0.7;
}
