import { expect, test } from "vitest";
import { inWords, snapped, tidy } from "./fragments";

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
