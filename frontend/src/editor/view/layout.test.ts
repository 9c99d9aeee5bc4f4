import fc from "fast-check";
import { expect, test } from "vitest";
import { lanesFor, limitsFor, piecesByRow, wrap } from "./layout";
import { codePointsBefore, unitsBefore } from "./offsets";

const width = (piece) => Array.from(piece).length;
const rowsOf = (text, room) => {
  const characters = Array.from(text);
  const rows = wrap(characters, room, width, room);
  return rows.map(({ start, end }) => characters.slice(start, end).join(""));
};

test("rows break at line ends, between words, and inside a word that fits no row", () => {
  expect(rowsOf("leg pain now\r\n\nparaesthesia", 8)).toEqual([
    "leg pain ",
    "now",
    "",
    "paraesth",
    "esia",
  ]);
});

test("a table that is too wide is cut at one column, and never for its trailing blanks", () => {
  expect(rowsOf("      Mon   Tue\nHb          9.8\nCRP   12            ", 10)).toEqual([
    "      Mon ",
    "  Tue",
    "Hb        ",
    "  9.8",
    "CRP   12            ",
  ]);
});

test("wrapping loses nothing but line ends", () => {
  const texts = fc.array(fc.constantFrom("a", "bcd", " ", "\t", "\n", "\r\n", "😀", "e\u0301"));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 9 }), (parts, room) => {
      const text = parts.join("");
      expect(rowsOf(text, room).join("")).toBe(text.replace(/[\r\n]/g, ""));
    }),
    { seed: 1 },
  );
});

// prettier-ignore
test("a mention has a piece in every row from its first fragment to its last", () => {
  const rows = [[0, 5], [5, 10], [10, 15], [15, 20]].map(([start, end]) => ({ start, end }));
  const pieces = piecesByRow(rows, [{ fragments: [[12, 15], [1, 3]], place: [1, 15] }]);
  expect(pieces.map((row) => row.map((p) => [p.bars, p.fromAbove, p.goesOn]))).toEqual([
    [[[[1, 3]], false, true]],
    [[[], true, true]],
    [[[[2, 5]], true, false]],
    [],
  ]);
});

// prettier-ignore
test("what overlaps gets a lane of its own, and a free lane is used again", () => {
  expect(lanesFor([[0, 5], [0, 9], [3, 4], [5, 7]])).toEqual([0, 1, 2, 0]);
});

// prettier-ignore
test("a tag may grow as far as the next mention in its lane", () => {
  expect(limitsFor([[0, 5], [0, 9], [20, 24], [7, 12]], [0, 1, 0, 0], 50)).toEqual([7, 50, 50, 20]);
});

test("an emoji is two units and one code point", () => {
  expect([unitsBefore("😀 a", 2), codePointsBefore("😀 a", 3)]).toEqual([3, 2]);
});
