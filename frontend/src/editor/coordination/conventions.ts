/** What the project's accepted work has done with a word, as evidence for and against a reading. */
import type { Schema } from "../../api/client";
import type { Slots } from "./likelihood";
import type { Word } from "./words";

type Choice = Schema["Convention"]["choice"];

/** For one label: log odds that the answer to a choice is yes. It is 0 for a word never seen. */
export type Conventions = (word: Word, choice: Choice) => number;

export const NO_CONVENTIONS: Conventions = () => 0;

const PRIOR = 1; // as if each answer had been given so often
const SUREST = 3; // log odds
const LEAST_FOR_A_JOINER = 1; // two examples

/** By label. */
export function conventionsOf(counts: readonly Schema["Convention"][]): Map<string, Conventions> {
  const odds = new Map(
    counts.map(({ label, word, choice, yes, no }) => [
      `${label} ${word} ${choice}`,
      Math.max(-SUREST, Math.min(Math.log((yes + PRIOR) / (no + PRIOR)), SUREST)),
    ]),
  );
  const labels = new Set(counts.map(({ label }) => label));
  return new Map(
    Array.from(labels, (label): [string, Conventions] => [
      label,
      ({ spelled }, choice) => odds.get(`${label} ${spelled} ${choice}`) ?? 0,
    ]),
  );
}

/** A word that the English lists lack, such as "und", may have been seen to join conjuncts. */
export const withLearnedJoiners = (words: readonly Word[], conventions: Conventions): Word[] =>
  words.map((word) =>
    !word.kind && conventions(word, "joining") >= LEAST_FOR_A_JOINER
      ? { ...word, kind: "joiner" }
      : word,
  );

/** How far a reading goes against the project's habit with the words that it might share. */
export function costOfSharing(
  slots: Slots,
  /** Each from the outside in. */
  candidates: { leading: readonly Word[]; trailing: readonly Word[] },
  conventions: Conventions,
): number {
  const shared = new Set(slots.filter((slot) => slot.length === 1).flat(2));
  let cost = 0;
  for (const choice of ["leading", "trailing"] as const) {
    for (const word of candidates[choice]) {
      const odds = conventions(word, choice);
      cost += Math.max(0, shared.has(word) ? -odds : odds);
      if (!shared.has(word)) break; // nor can those further in be
    }
  }
  return cost;
}
