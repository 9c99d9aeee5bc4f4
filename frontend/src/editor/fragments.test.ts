import { expect, test } from "vitest";
import { inWords, nudged, snapped, tidy } from "./fragments";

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
  ["😀 [bad rash].", "start", -1, "bad rash"],
  ["[hip/leg pain]", "start", 1, "leg pain"],
  ["[muscle] pain and [fatigue]", "end", -1, "muscle"],
  ["[rash]", "end", -1, ""],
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
