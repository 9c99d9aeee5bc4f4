/**
 * The ways to split a coordination into mentions, the likeliest first.
 *
 * A reading is a row of slots, each with one or more choices, and a mention takes one from each:
 *
 *     Pain in hip, knees & elbow           [Pain in] [hip | knees | elbow]
 *     Joint and Muscle Pain / Stiffness    [Joint | Muscle] [Pain | Stiffness]
 *
 * Its score is its likelihood by English word lists, less what it costs to go against the project's
 * conventions on sharing words and on leaving them out.
 */
import { type Characters, type Fragment, tidy } from "../fragments";
import { type Conventions, costOfSharing, NO_CONVENTIONS, withLearnedJoiners } from "./conventions";
import { likelihood, type Slots } from "./likelihood";
import { omissions } from "./omissions";
import { completed, cuttingsOf, type Loans } from "./wordParts";
import { isFunctionWord, type Word, wordsIn } from "./words";

const MOST_READINGS = 6;
const MOST_SHARED = 12; // words
const MOST_MENTIONS = 100;

export function readingsOf(
  text: Characters,
  place: Fragment,
  conventions: Conventions = NO_CONVENTIONS,
): Fragment[][][] {
  const words = withLearnedJoiners(wordsIn(text, place), conventions);
  const parts = partsOf(words);
  if (parts.length < 2) return [];
  const ends = {
    leading: parts[0]?.slice(0, -1) ?? [],
    trailing: parts.at(-1)?.slice(1).reverse() ?? [],
  };
  const cuttings = cuttingsOf(text, parts);
  const ranked = [...withSharedEnds(parts), ...crossing(parts), ...halfCrossing(parts, words)]
    .filter((slots) => slots.reduce((count, slot) => count * slot.length, 1) <= MOST_MENTIONS)
    .map((slots) => ({ slots, score: likelihood(slots) - costOfSharing(slots, ends, conventions) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_READINGS)
    .flatMap(({ slots, score }) =>
      cuttings.flatMap(({ loans, score: ofCuts }) =>
        Array.from(omissions(mentionsOf(slots, loans), conventions), ({ apply, cost }) => ({
          apply,
          score: score + ofCuts - cost,
        })),
      ),
    )
    .sort((a, b) => b.score - a.score);
  const distinct = new Map<string, Fragment[][]>();
  for (const { apply } of ranked) {
    const mentions = apply();
    if (!mentions) continue;
    const reading = mentions.map((own) =>
      tidy(
        text,
        own.map((word) => word.place),
      ),
    );
    if (distinct.set(reading.join("|"), reading).size === MOST_READINGS) break;
  }
  return [...distinct.values()];
}

/** What stands between the commas and conjunctions. */
function partsOf(words: Word[]): Word[][] {
  const parts: Word[][] = [[]];
  for (const word of words) {
    if (word.kind === "joiner") parts.push([]);
    else if (word.kind !== "filler") parts.at(-1)?.push(word);
  }
  return parts.filter((part) => part.length);
}

function* withSharedEnds(parts: Word[][]): Generator<Slots> {
  const [first = [], last = [], middle] = [parts[0], parts.at(-1), parts.slice(1, -1)];
  for (let head = 0; head < Math.min(first.length, MOST_SHARED); head++) {
    for (let tail = 0; tail < Math.min(last.length, MOST_SHARED); tail++) {
      const cut = last.length - tail;
      const choices = [first.slice(head), ...middle, last.slice(0, cut)];
      yield [[first.slice(0, head)], choices, [last.slice(cut)]];
    }
  }
}

/** One list ends and another begins within a part, perhaps with shared words between them. */
function* crossing(parts: Word[][]): Generator<Slots> {
  for (const [at, part] of parts.entries()) {
    if (at === 0 || at === parts.length - 1 || part.length > MOST_SHARED) continue;
    for (let end = 1; end < part.length; end++) {
      for (let start = end; start < part.length; start++) {
        const before = [...parts.slice(0, at), part.slice(0, end)];
        yield [before, [part.slice(end, start)], [part.slice(start), ...parts.slice(at + 1)]];
      }
    }
  }
}

/** Some guidelines leave one of two lists whole: "aches and pain in" hips, and in knees. */
function* halfCrossing(parts: Word[][], words: Word[]): Generator<Slots> {
  const whole = (phrases: Word[][]) => {
    const own = phrases.flat();
    return [words.slice(own[0]?.at, (own.at(-1)?.at ?? 0) + 1)];
  };
  for (const [first = [], between = [], second = []] of crossing(parts)) {
    yield [whole([...first, ...between]), second, [[]]];
    yield [[[]], first, whole([...between, ...second])];
  }
}

function mentionsOf(slots: Slots, loans: Loans): Word[][] {
  let mentions: Word[][] = [[]];
  for (const slot of slots) {
    const choices = slot.map((choice) => completed(choice, slot, loans));
    mentions = mentions.flatMap((sofar) => choices.map((choice) => joined(sofar, choice)));
  }
  return mentions;
}

/** "pain in" and "in the neck" make "pain in … neck". */
export function joined(sofar: Word[], choice: Word[]): Word[] {
  const [last, first] = [sofar.at(-1), choice[0]];
  const isApart = last && first && first.at > last.at + 1;
  const from =
    isApart && isFunctionWord(last) ? choice.findIndex((word) => !isFunctionWord(word)) : 0;
  return [...sofar, ...choice.slice(Math.max(from, 0))];
}
