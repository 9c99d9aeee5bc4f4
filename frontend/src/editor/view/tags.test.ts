import { expect, test } from "vitest";
import { wordingsOf } from "./tags";

const item = {
  label: "Biological_structure",
  mention: {},
  details: [],
  attributes: "left",
  targets: "→ abdominal pain",
};

test("a roomy tag keeps its attributes, and its target unless its label is long", () => {
  expect(wordingsOf({ ...item, label: "Site" }, "", false).at(-1)).toBe("Site · left → abdomi…");
  const wordings = wordingsOf(item, "", false);
  expect([wordings[0], wordings.at(-1)]).toEqual([
    "Biological_structure · left → abdominal pain",
    "Biol. stru. · left →",
  ]);
});

test("a short name stands for the label", () => {
  expect(wordingsOf(item, "Body", false)[0]).toBe("Body · left → abdominal pain");
});

test("the shortest compact tag still tells a suggestion from an annotation", () => {
  const suggestion = { ...item, mention: null, attributes: "", targets: "" };
  expect(wordingsOf(item, "", true).slice(-2)).toEqual(["BiSt•→", "BS•"]);
  expect(wordingsOf(suggestion, "", true).at(-1)).toBe("BS?");
});
