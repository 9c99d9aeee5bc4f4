import { expect, test } from "vitest";
import { goTo } from "./address";
import { draw, toggleFragment } from "./commands";
import { cursorByRow, cursorByWord, startCursor, withSelection } from "./cursor";
import { sample, shown } from "./sample.test-support";

const start = sample({ text: "😀 can't sleep, hip pain\n\nsore feet and hands" });
// prettier-ignore
const rows = [[0, 23], [24, 24], [25, 44]];
const after = (...steps) => steps.reduce((state, command) => command(state), start);
const [right, select, take] = [cursorByWord(1, false), cursorByWord(1, true), withSelection(draw)];

test("the cursor steps over whole words, and its selection becomes a mention", () => {
  const state = after(startCursor(0), right, select, take);
  expect(shown(state)).toEqual(["T1 ADR can't sleep"]);
  expect(state.work.mentions[0].fragments).toEqual([[2, 13]]);
  expect(state.cursor).toBeNull();
});

test("it starts again after the focused mention, and adds a fragment to that", () => {
  const steps = [startCursor(25), take, startCursor(), right, right, withSelection(toggleFragment)];
  expect(shown(after(...steps))).toEqual(["T1 ADR sore … hands"]);
});

test("it keeps its column across a blank row, and stays within the text", () => {
  const down = cursorByRow(rows, "down", false);
  expect(shown(after(startCursor(8), down, down, take))).toEqual(["T1 ADR and"]);
  expect(shown(after(startCursor(8), down, cursorByRow(rows, "end", true), select, take))).toEqual([
    "T1 ADR and hands",
  ]);
});

test("an address focuses its mention, selects bare words, and ignores nonsense", () => {
  const drawn = after(draw([15, 23]), draw([25, 29]));
  expect([goTo("#T1")(drawn).focus, goTo("#15-23")(drawn).focus]).toEqual(["T1", "T1"]);
  expect(shown(take(goTo("#30-34")(drawn)))).toContain("T3 ADR feet");
  expect(goTo("#30-999")(drawn)).toBe(drawn);
});

test("in a Hebrew line the left arrow goes to the next word", () => {
  const steps = [startCursor(0), cursorByWord(-1, true), take];
  const state = steps.reduce((state, step) => step(state), sample({ text: "כאב ראש חזק" }));
  expect(shown(state)).toEqual(["T1 ADR כאב ראש"]);
});
