/**
 * Conjuncts that share part of a word. A stub borrows that part from its host, which may be cut
 * in several places:
 *
 *     hypo- and hyperkalemia         hypo … kalemia, or hypo … rkalemia, or hypo … alemia
 *     drug-induced or -related       drug … related
 */
import type { Characters, Fragment } from "../fragments";
import { isFunctionWord, type Word } from "./words";

interface Loan {
  readonly host: Word;
  /** Of the part that is borrowed. */
  readonly place: Fragment;
}

/** By stub. */
export type Loans = ReadonlyMap<Word, Loan>;

interface Cutting {
  readonly loans: Loans;
  readonly score: number;
}

const MOST_CUTTINGS = 4;
const SHORTEST_PART = 2; // characters
const HYPHEN = /[-\u2010\u2011\u2013]/;
const PREFIXES = new Set(
  `ab ad ante antero anti bi brady di dys ecto endo epi exo extra hemi hetero homo hyper hypo infra
  inter intra ipsi contra macro micro mid mono multi neo non oligo over para peri poly post postero
  pre pro quadri retro semi sub super supra tachy tetra trans tri under uni`.split(/\s+/),
);

/** The likeliest ways to complete the stubs of a list's parts, and the way that completes none. */
export function cuttingsOf(text: Characters, parts: readonly Word[][]): Cutting[] {
  let cuttings: Cutting[] = [{ loans: new Map(), score: 0 }];
  for (const { host, stubs, side } of hostsIn(text, parts)) {
    const cuts = cutsOf(text, host, stubs, side);
    const further = cuttings.flatMap(({ loans, score }) =>
      cuts.map(({ place, score: own }) => ({
        loans: new Map([...loans, ...stubs.map((stub) => [stub, { host, place }] as const)]),
        score: score + own,
      })),
    );
    cuttings = [...cuttings, ...further].sort((a, b) => b.score - a.score).slice(0, MOST_CUTTINGS);
  }
  return cuttings.some(({ loans }) => !loans.size)
    ? cuttings
    : [...cuttings, { loans: new Map(), score: 0 }];
}

/** The end of its host that a stub borrows. */
type Side = "front" | "back";

function* hostsIn(text: Characters, parts: readonly Word[][]) {
  const isHyphen = (at: number) => HYPHEN.test(text[at] ?? "");
  // Read from the right, "-related" is to "drug-induced" what "hypo-" is to "hyperkalemia".
  const mirrored = parts.map((part) => part.toReversed()).toReversed();
  const sides: [Side, readonly Word[][], (word: Word) => boolean][] = [
    ["back", parts, ({ place, spelled }) => isHyphen(place[1]) || PREFIXES.has(spelled)],
    ["front", mirrored, ({ place }) => isHyphen(place[0] - 1)],
  ];
  for (const [side, list, isStub] of sides) {
    let stubs: Word[] = [];
    for (const part of list) {
      const [first, last] = [part[0], part.at(-1)];
      if (first && stubs.length && !(first === last && isStub(first))) {
        yield { host: part.find((word) => !isFunctionWord(word)) ?? first, stubs, side };
        stubs = [];
      }
      if (last && isStub(last)) stubs.push(last);
    }
  }
}

/** A score above 0 says that the cut is likelier than none. */
function cutsOf(text: Characters, host: Word, stubs: readonly Word[], side: Side) {
  const [start, end] = host.place;
  const nearest = stubs.at(-1) ?? host;
  const stub = Array.from(nearest.spelled);
  const isSuspended = side === "front" || HYPHEN.test(text[nearest.place[1]] ?? "");
  if (side === "back" && PREFIXES.has(host.spelled)) return []; // "pre- and post operative"
  const cuts: { place: Fragment; score: number }[] = [];
  for (let at = start + 1; at < end; at++) {
    if (HYPHEN.test(text[at - 1] ?? "") || /\p{M}/u.test(text[at] ?? "")) continue;
    const isAtHyphen = HYPHEN.test(text[at] ?? "");
    if (!isAtHyphen && Math.min(at - start, end - at) < SHORTEST_PART) continue;
    const [front, back]: [Fragment, Fragment] = [
      [start, at],
      [isAtHyphen ? at + 1 : at, end],
    ];
    const [place, own] = side === "back" ? [back, front] : [front, back];
    // What the host keeps to itself is the stub's counterpart, and tends to resemble it.
    const counterpart = text.slice(...own).map((character) => character.toLowerCase());
    const isPrefix = side === "back" && PREFIXES.has(counterpart.join(""));
    // Too many words begin as the shortest prefixes do: "mid and distal" has no "midstal".
    if (!isSuspended && !(isPrefix && counterpart.length > SHORTEST_PART)) continue;
    const rhymes = [1, 2].filter((n) => String(stub.slice(-n)) === String(counterpart.slice(-n)));
    let score = -0.5 - 0.1 * Math.min(Math.abs(counterpart.length - stub.length), 10);
    if (side === "back") score += 0.5 * rhymes.length + (PREFIXES.has(nearest.spelled) ? 1.5 : 0);
    if (isPrefix) score += 2 + 0.2 * counterpart.length;
    if (isAtHyphen) score += 5;
    cuts.push({ place, score });
  }
  return cuts.sort((a, b) => b.score - a.score).slice(0, MOST_CUTTINGS);
}

/** A conjunct with what its stubs borrow: the host's part, and the host's words beyond that. */
export function completed(choice: Word[], choices: readonly Word[][], loans: Loans): Word[] {
  return choice.flatMap((word) => {
    const loan = loans.get(word);
    if (!loan) return [word];
    const { host, place } = loan;
    const part: Word = { at: host.at, place, spelled: "", kind: undefined };
    const beside = choices.find((other) => other.includes(host)) ?? [];
    return host.at > word.at
      ? [word, part, ...beside.filter(({ at }) => at > host.at)]
      : [...beside.filter(({ at }) => at < host.at), part, word];
  });
}
