/**
 * The ways to split a coordination into mentions, the likeliest first.
 *
 * A reading is a row of slots, each with one or more choices, and a mention takes one from each:
 *
 *     Pain in hip, knees & elbow           [Pain in] [hip | knees | elbow]
 *     Joint and Muscle Pain / Stiffness    [Joint | Muscle] [Pain | Stiffness]
 */
import { type Characters, type Fragment, tidy } from "../fragments";
import { likelihood, type Slots } from "./likelihood";
import { type Word, wordsIn } from "./words";

const MOST_READINGS = 6;
const MOST_SHARED = 12; // words
const MOST_MENTIONS = 100;
// Guidelines differ on small words. Each is the kinds that are left out, and what that costs.
const SPELLINGS: [Word["kind"][], number][] = [
  [["being"], 0],
  [[], 0.9],
  [["owner", "article"], 1.2],
  [["owner", "article", "link", "being"], 1.6],
];

export function readingsOf(text: Characters, place: Fragment): Fragment[][][] {
  const words = wordsIn(text, place);
  const parts = partsOf(words);
  if (parts.length < 2) return [];
  const ranked = [...withSharedEnds(parts), ...crossing(parts), ...halfCrossing(parts, words)]
    .filter((slots) => slots.reduce((count, slot) => count * slot.length, 1) <= MOST_MENTIONS)
    .map((slots) => ({ slots, score: likelihood(slots) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_READINGS)
    .flatMap(({ slots, score }) =>
      SPELLINGS.map(([dropped, cost]) => ({
        mentions: mentionsOf(text, slots, dropped),
        score: score - cost,
      })),
    )
    .filter(({ mentions }) => mentions.every((fragments) => fragments.length))
    .sort((a, b) => b.score - a.score);
  const distinct = new Map(ranked.map(({ mentions }) => [mentions.join("|"), mentions]));
  return [...distinct.values()].slice(0, MOST_READINGS);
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

function mentionsOf(text: Characters, slots: Slots, dropped: Word["kind"][]): Fragment[][] {
  let mentions: Word[][] = [[]];
  for (const slot of slots) {
    mentions = mentions.flatMap((sofar) => slot.map((choice) => joined(sofar, choice)));
  }
  return mentions.map((words) =>
    tidy(
      text,
      words.filter(({ kind }) => !dropped.includes(kind)).map(({ place }) => place),
    ),
  );
}

/** "pain in" and "in the neck" make "pain in … neck". */
export function joined(sofar: Word[], choice: Word[]): Word[] {
  const [last, first] = [sofar.at(-1), choice[0]];
  const repeats = (word: Word) => ["link", "owner", "article"].includes(word.kind ?? "");
  const isApart = last && first && first.at > last.at + 1;
  const from = isApart && repeats(last) ? choice.findIndex((word) => !repeats(word)) : 0;
  return [...sofar, ...choice.slice(Math.max(from, 0))];
}
