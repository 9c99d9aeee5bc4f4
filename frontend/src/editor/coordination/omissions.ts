/** Which words to leave out of a reading's mentions: guidelines differ on "my", "the" and "severe". */
import type { Conventions } from "./conventions";
import type { Kind, Word } from "./words";

type Mentions = readonly (readonly Word[])[];

// With no evidence: the kinds that are left out, and what that costs.
const USUAL: [(Kind | undefined)[], number][] = [
  [["being"], 0],
  [[], 0.9],
  [["owner", "article"], 1.2],
  [["owner", "article", "link", "being"], 1.6],
];
// The log odds that it takes to treat one word otherwise. Two examples are enough.
const EXCEPTION = 1;
const MOST_DOUBTED = 3; // exceptions

/** Several ways, each with its cost. `apply` gives the mentions, or null if one would be lost. */
export function* omissions(mentions: Mentions, conventions: Conventions) {
  const odds = oddsOfKeeping(mentions, conventions);
  const words = [...odds.keys()];
  for (const [kinds, usualCost] of USUAL) {
    const isUsuallyKept = ({ kind }: Word) => !kinds.includes(kind);
    const against = (word: Word) => (odds.get(word) ?? 0) * (isUsuallyKept(word) ? -1 : 1);
    for (const exceptions of selectionsOf(words.filter((word) => against(word) > EXCEPTION))) {
      const apply = () => {
        const kept = mentions.map((own) =>
          own.filter((x) => isUsuallyKept(x) !== exceptions.has(x)),
        );
        const mayNest = !exceptions.size && losesAConjunct(mentions); // as in "pain, leg pain"
        const isSound = kept.every((own) => own.length) && (mayNest || !losesAConjunct(kept));
        return isSound ? kept : null;
      };
      const costs = words.map((x) => (exceptions.has(x) ? EXCEPTION : Math.max(0, against(x))));
      yield { apply, cost: costs.reduce((sum, cost) => sum + cost, usualCost) };
    }
  }
}

/** All of the words, all but one, and none. */
function selectionsOf(words: readonly Word[]): Set<Word>[] {
  const allButOne = words.slice(0, MOST_DOUBTED).map((x) => words.filter((word) => word !== x));
  const some = [words, ...allButOne].filter((selection) => selection.length);
  return [...some, []].map((selection) => new Set(selection));
}

/** Each word is judged where it stands. A word that is left out of an edge makes the next the edge. */
function oddsOfKeeping(mentions: Mentions, conventions: Conventions): Map<Word, number> {
  const odds = new Map(mentions.flat().map((word) => [word, conventions(word, "inside")]));
  for (const words of mentions) {
    for (const [choice, inward] of [
      ["end", words.toReversed()],
      ["start", words],
    ] as const) {
      for (const word of inward) {
        odds.set(word, conventions(word, choice));
        if (conventions(word, choice) >= -EXCEPTION) break;
      }
    }
  }
  return odds;
}

const losesAConjunct = (mentions: Mentions) =>
  mentions.some((own) =>
    mentions.some((other) => other !== own && own.every((word) => other.includes(word))),
  );
