import { expect, test } from "vitest";
import { codesOf, removeCode, setCode } from "./codes";
import { accept, acceptDocument, type Command, nudge, relabel, undo } from "./commands";
import { itemsOf } from "./items";
import { stateOf } from "./opening";
import { split } from "./alternatives";
import { inherited } from "./inheriting";
import { lostByRelabelling } from "./relabelling";
import { codeDetail, detailKey, type State } from "./state";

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

test("relabelling takes off a code outside the new branch, names it, and one undo brings it back", () => {
  const coded = setCode(code("S:2"), true)({ ...start, outside: new Map([["S:1", ["Drug"]]]) });
  const names = (state: State) => itemsOf(state).flatMap((x) => codesOf(x).map(({ name }) => name));
  const drug = relabel("Drug")(coded);
  expect([names(drug), lostByRelabelling(drug)]).toEqual([["S:2"], ["the code “S:1”"]]);
  expect(names(undo(drug))).toEqual(["S:1", "S:2"]);
  expect(names(relabel("Sign")(coded))).toEqual(["S:1", "S:2"]);
});

test("merging a coded mention with one that has no suitable concept keeps only the code", () => {
  const coded = (mention: string, name: string) => codeDetail(mention, code(name));
  const details = [coded("T1", "S:1"), coded("T2", "S:NO_CONCEPT"), coded("T2", "M:NO_CONCEPT")];
  const span = (id: string, from: number, to: number) =>
    ({ id, label: "ADR", fragments: [[from, to]] }) as const;
  const merged = inherited(
    new Map(details.map((x) => [detailKey(x), x])),
    [span("T1", 0, 3), span("T2", 8, 16)],
    [span("T3", 0, 16)],
  );
  const codes = [...merged.values()].filter(({ kind }) => kind === "code");
  expect(codes.map(({ name }) => name)).toEqual(["S:1", "M:NO_CONCEPT"]);
});
