import { expect, test } from "vitest";
import { linesOf } from "./lines";

const linesIn = (...lines) => linesOf(Array.from(lines.join("\n")));
const inTables = (...lines) => linesIn(...lines).map(({ table }) => (table ? "T" : "-"));

test.each([
  [["She was seen daily.", "         Mon  Tue", "Glucose  9.8", "All is well."], "-TT-"],
  [["Day Mon Tue Wed", "BP      120", "It fell."], "TT-"],
  [["Test    All    Severe", "-------------", "Blood", "", " Anemia    12.5     0"], "TTTTT"],
  [["Na        140", "K         4.1", "Potassium 3.9", "No more"], "TTT-"],
  [["Drug\tDose", "Atorvastatin\t10 mg"], "TT"],
  [["I had pain.  It went.", "I had rash.  It came."], "--"],
  [["a stray  space here", "and one more stray  space"], "--"],
  [["    An indented paragraph", "    that goes on"], "--"],
  [[" *    Rash", " *    Fever", "1.\tStop it", "2.\tCall us"], "----"],
  [["pain.\tA lone tab"], "-"],
])("the tables in %j", (lines, wanted) => {
  expect(inTables(...lines).join("")).toBe(wanted);
});

test("a tab is as wide as the longest cell needs", () => {
  const [{ table }] = linesIn("Drug\tDose", "Atorvastatin\t10 mg");
  expect([table.tabSize, table.columns]).toEqual([14, 19]);
});

test("a line runs right to left by its first word, or by most of its words", () => {
  const lines = linesIn("1. نوبة Lipitor 10 mg", "CT ללא ממצא", "She said כאב twice", "");
  expect(lines.map((line) => line.isRightToLeft)).toEqual([true, true, false]);
});

test("a table's lines all run one way", () => {
  const lines = linesIn("בדיקה    ערך", "CRP      9.8");
  expect(lines.map((line) => line.isRightToLeft)).toEqual([true, true]);
});
