/**
 * What a mention's tag says. A tag has several wordings, and takes the longest that it has room for:
 *
 *     Biological_structure · left → abdominal pain
 *     Biol. stru. · left → abdom…
 *     BiSt→
 */
import { isDoubtful, isFlagged } from "../items";
import type { Item } from "../state";

const LONG_LABEL = 10; // characters

export function cut(words: string, most: number): string {
  const characters = Array.from(words);
  if (characters.length <= most) return words;
  return `${characters
    .slice(0, most - 1)
    .join("")
    .trimEnd()}…`;
}

const wordsOf = (label: string) =>
  label.split(/[\s_/-]+|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((x) => (x ? [Array.from(x)] : []));

/** "Biol. stru." */
function abbreviated(label: string): string {
  const words = wordsOf(label);
  if (label.length <= LONG_LABEL || words.length < 2) return cut(label, LONG_LABEL + 4);
  return words.map((x) => (x.length > 5 ? `${x.slice(0, 4).join("")}.` : x.join(""))).join(" ");
}

/** "BiSt" */
function contracted(label: string, letters: number): string {
  const words = wordsOf(label).slice(0, 3);
  if (label.length <= 2 * letters || !words.length) return label;
  const each = words.length > 1 ? letters : 2 * letters - 1;
  return words
    .map(([first = "", ...x]) => first.toUpperCase() + x.slice(0, each - 1).join(""))
    .join("");
}

function markOf(item: Item): string {
  if (item.mention) return isFlagged(item) ? " ⚑" : "";
  return isDoubtful(item) ? "??" : "?";
}

const questionMarks = (words: string) => /\?{1,2}$/.exec(words)?.[0] ?? "";

/** As `cut`, but a suggested detail keeps its question mark. */
function clipped(words: string, most: number): string {
  const mark = questionMarks(words);
  return cut(words.slice(0, words.length - mark.length), most) + mark;
}

const worded = (item: Item, label: string, attributes: string, targets: string) =>
  (item.mention
    ? [label, attributes].filter(Boolean).join(" · ") + markOf(item)
    : [label + markOf(item), attributes].filter(Boolean).join(" · ")) + (targets && ` ${targets}`);

/** With nothing left out. */
export function inFull(item: Item): string {
  const said = worded(item, item.label, item.attributes, item.targets);
  if (item.lacks) return `${said}\nLacks ${item.lacks}`;
  return item.isUnlinked ? `${said}\nNot linked` : said;
}

/** Longest first. Only a compact tag gives up its attributes, or a target beside a short label. */
export function wordingsOf(item: Item, shortName: string, isCompact: boolean): string[] {
  const { attributes, targets } = item;
  const label = shortName || item.label;
  const brief = shortName || abbreviated(label);
  const wordings = [
    worded(item, label, attributes, clipped(targets, 32)),
    worded(item, label, attributes, clipped(targets, 16)),
    worded(item, brief, clipped(attributes, 32), clipped(targets, 16)),
    worded(item, brief, clipped(attributes, 24), clipped(targets, 9)),
  ];
  const arrow = targets && `→${questionMarks(targets)}`;
  const least =
    label.length > LONG_LABEL ? [worded(item, brief, clipped(attributes, 24), arrow)] : [];
  if (!isCompact) return [...wordings, ...least];
  const signs = (attributes && !item.isNegated ? "•" : "") + markOf(item).trim();
  return [
    ...wordings,
    worded(item, contracted(label, 3), clipped(attributes, 10), clipped(targets, 9)),
    worded(item, brief, clipped(attributes, 10), arrow),
    worded(item, contracted(label, 3), clipped(attributes, 6), "") + arrow,
    contracted(label, 2) + signs + arrow,
    contracted(label, 1) + signs,
  ];
}
