import { expect, test } from "vitest";
import { scoreInWords, whyNoScore } from "./scores";

test("three documents give no score, however many mentions they have", () => {
  expect(scoreInWords(83.3, 400, 3)).toBe("too few to tell");
});

test("the margin narrows with more documents, and is never zero", () => {
  expect([10, 200].map((documents) => scoreInWords(70.9, 1000, documents))).toEqual([
    "71 ± 13",
    "71 ± 3",
  ]);
  expect(scoreInWords(100, 20, 20)).toBe("100 ± 12");
});

test("a version with no score says what it lacked", () => {
  expect(whyNoScore(0, 0)).toContain("no test document had been accepted");
  expect(whyNoScore(9, 1)).toContain("tested on only 1 document with 9 mentions");
});
