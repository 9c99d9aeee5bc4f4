import { expect, test } from "vitest";
import { codesOf, removeCode, setCode } from "./codes";
import { accept, acceptDocument, type Command, nudge, undo } from "./commands";
import { itemsOf } from "./items";
import { stateOf } from "./opening";
import { split } from "./alternatives";
import type { State } from "./state";

const code = (name: string) => ({ name, term: name, release: "1" });
const start: State = {
  ...stateOf(Array.from("hip and leg pain today"), {
    mentions: [],
    details: new Map(),
    decisions: new Map(),
    rejections: new Map(),
    status: "open",
    skipReason: "",
  }),
  suggestions: [
    { label: "ADR", fragments: [[0, 16]], confidence: 1, alternatives: [], codes: [code("S:1")] },
  ],
  focus: "ADR 0,16",
  label: "ADR",
};

function after(...commands: Command[]) {
  const items = itemsOf(commands.reduce((state, command) => command(state), start));
  return items.map((item) => (item.mention ? codesOf(item).map(({ name }) => name) : "suggested"));
}

test("a suggestion brings its code when it is accepted as it is, and not when it is changed", () => {
  expect([after(accept), after(acceptDocument)]).toEqual([[["S:1"]], [["S:1"]]]);
  expect([after(nudge("end", 1)), after(accept, undo)]).toEqual([[[]], ["suggested"]]);
});

test("a code replaces those of its own terminology, unless it is put beside them", () => {
  expect(after(setCode(code("M:1")), setCode(code("s:2")))).toEqual([["M:1", "s:2"]]);
  expect(after(setCode(code("S:2"), true))).toEqual([["S:1", "S:2"]]);
  expect(after(removeCode("S:1"))).toEqual([[]]);
});

test("no suitable concept never stands beside a code of its terminology", () => {
  const none = setCode(code("S:NO_CONCEPT"), true);
  expect(after(none)).toEqual([["S:NO_CONCEPT"]]);
  expect(after(none, setCode(code("S:2"), true))).toEqual([["S:2"]]);
});

test("of the parts of a split, only one keeps the code, and that one is flagged", () => {
  expect(after(accept, split)).toEqual([["S:1"], []]);
  const items = itemsOf(split(accept(start)));
  expect(items.map(({ details }) => details.some((x) => x.kind === "question"))).toEqual([
    true,
    false,
  ]);
});
