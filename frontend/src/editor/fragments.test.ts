import { expect, test } from "vitest";
import { asPhrase, inWords, nudged, snapped, tidy, withEdgeMoved, wordFrom } from "./fragments";

const text = Array.from("😀 nai\u0308ve leg, foot\r\npain 头痛");
const words = ([start, end]) => text.slice(start, end).join("");

test.each([
  [[3, 5], "nai\u0308ve"],
  [[8, 14], "leg"],
  [[10, 15], "leg, foot"],
  [[10, 10], "leg"],
  [[12, 14], ""],
  [[25, 26], "头"],
])("the selection %j snaps to %j", (selection, wanted) => {
  expect(words(snapped(text, selection))).toBe(wanted);
});

test("fragments are sorted, joined across blanks and split at line ends", () => {
  // prettier-ignore
  const fragments = tidy(text, [[14, 25], [2, 8], [9, 11], [10, 12]]);
  expect(fragments.map(words)).toEqual(["nai\u0308ve leg", "foot", "pain"]);
  expect(inWords(text, fragments)).toBe("nai\u0308ve leg … foot pain");
});

test.each([
  ["😀 [hypo]- and hyper[kalemia]", "hypokalemia"],
  ["[hyper]kalemia or -[natremia]", "hypernatremia"],
  ["[drug]-induced or -[related rash]", "drug-related rash"],
  ["[pre]- and post-[operative]", "pre-operative"],
  ["[胸部]、[疼痛]", "胸部疼痛"],
  ["[leg]s and arms [ache]", "leg ache"],
  ["[muscle] pain and [fatigue]", "muscle fatigue"],
])("%j is the phrase %j", (marked, wanted) => {
  const pieces = marked.split(/[[\]]/);
  const ends = pieces.map((_, at) => Array.from(pieces.slice(0, at + 1).join("")).length);
  expect(asPhrase(Array.from(pieces.join("")), [ends.slice(0, 2), ends.slice(2, 4)])).toBe(wanted);
});

test("a contraction is one word, and an elided article is not part of one", () => {
  const said = Array.from("can't l'os");
  expect([snapped(said, [1, 1]), snapped(said, [9, 9])]).toEqual([
    [0, 5],
    [8, 10],
  ]);
});

test.each([
  ["I [can't] walk, sit", "end", 1, "can't walk"],
  ["I [can't walk], sit", "end", 1, "can't walk, sit"],
  ["I [can't walk, sit]", "end", -1, "can't walk"],
  ["😀 bad [rash].", "start", -1, "bad rash"],
  ["😀 [bad rash].", "start", -1, "😀 bad rash"],
  ["([bad rash])", "start", -1, "bad rash"],
  ["[hip/leg pain]", "start", 1, "leg pain"],
  ["[muscle] pain and [fatigue]", "end", -1, "muscle"],
  ["[rash]", "end", -1, ""],
  ["[CRP] 9.8 mg", "end", 1, "CRP 9.8"],
  ["[p<0.01]", "end", -1, "p"],
  ["[pain (leg)]", "end", -1, "pain (leg"],
  ["[头]痛发热", "end", 1, "头痛"],
  ["[头痛发]热", "end", -1, "头痛"],
])("%s with its %s moved by %i is %s", (marked, edge, by, moved) => {
  const [text, edges] = [[], []];
  for (const character of marked) {
    if ("[]".includes(character)) edges.push(text.length);
    else text.push(character);
  }
  const fragments = edges.flatMap((at, index) => (index % 2 ? [] : [[at, edges[index + 1]]]));
  expect(inWords(text, nudged(text, fragments, edge, by))).toBe(moved);
});

test.each([
  ["Hb 9.8, platelets 1,250.", ["Hb", "9.8", "platelets", "1,250"]],
  ["p<0.01 or >=2.5 (≤.5%)", ["p", "<0.01", "or", ">=2.5", "≤.5", "%"]],
  ["day 3. 4 doses, a<b, done.5", ["day", "3", "4", "doses", "a", "b", "done", "5"]],
  ["👩🏽‍⚕️👨‍👩‍👧 ❤️ok 🇮🇱🇪🇬", ["👩🏽‍⚕️", "👨‍👩‍👧", "❤️", "ok", "🇮🇱", "🇪🇬"]],
  ['5 מ"ג "ביום"', ["5", 'מ"ג', "ביום"]],
  ["می\u200cخورد", ["می\u200cخورد"]],
])("the words of %s, from either side and from any character", (said, wanted) => {
  const text = Array.from(said);
  const [forward, backward] = [[], []];
  for (let word = [0, 0]; (word = wordFrom(text, word[1], 1));) forward.push(word);
  for (let word = [text.length]; (word = wordFrom(text, word[0], -1));) backward.unshift(word);
  expect(forward.map((word) => text.slice(...word).join(""))).toEqual(wanted);
  expect(backward).toEqual(forward);
  for (const [start, end] of forward) {
    for (let at = start; at < end; at++) expect(snapped(text, [at, at + 1])).toEqual([start, end]);
  }
});

test.each([
  ["end", 6, 9, false, "muscle pain … fatigue"],
  ["end", 6, 9, true, "muscle pa … fatigue"],
  ["start", 16, 5, false, "muscle pain and fatigue"],
  ["start", 16, 12, false, "muscle … and fatigue"],
  ["start", 0, 9, false, null],
])("a dragged %s from %i to %i", (edge, from, to, isExact, wanted) => {
  const text = Array.from("muscle pain and fatigue");
  // prettier-ignore
  const moved = withEdgeMoved(text, [[0, 6], [16, 23]], { edge, from, to, isExact });
  expect(moved && inWords(text, moved)).toBe(wanted);
});
