import { expect, test } from "vitest";
import {
  accept,
  acceptDocument,
  acceptWithoutSuggestions,
  nudge,
  reject,
  rejectDetail,
  undo,
} from "./commands";
import { removeDetail, toggleNegation, toggleValue } from "./details";
import { focusOn } from "./focus";
import { follow } from "./following";
import { itemsOf } from "./items";
import { attribute, relation, sample } from "./sample.test-support";
import { baseOf } from "./saving/base";
import { rebased } from "./saving/merging";
import { operationsBetween } from "./saving/operations";
import { signature } from "./state";

const text = "Lipitor and Zocor: no fever today";
const span = (label, words) => ({
  label,
  fragments: [[text.indexOf(words), text.indexOf(words) + words.length]],
});
const [lipitor, zocor] = [span("Drug", "Lipitor"), span("Drug", "Zocor")];
const fever = span("ADR", "fever");
const common = { mention: fever, target: null, value: "", release: "" };
const negated = {
  ...common,
  kind: "attribute",
  name: "Assertion",
  value: "negated",
  confidence: 0.8,
};
const cause = { ...common, kind: "relation", name: "Caused by", target: lipitor, confidence: 0.4 };
const scheme = {
  attributes: [
    attribute("Assertion", ["present", "negated", "uncertain"], {
      applies_to: ["ADR"],
      default: "present",
    }),
  ],
  relations: [relation("Caused by", ["ADR"], ["Drug"])],
};
const suggested = (one) => ({ ...one, confidence: 0.9, alternatives: [], codes: [] });
const document = {
  text,
  suggestions: [lipitor, fever].map(suggested),
  suggested_details: [negated, cause],
};
const start = sample(document, scheme);
const on = (one) => (state) =>
  focusOn(itemsOf(state).find((x) => x.place[0] === one.fragments[0][0]).key)(state);
const after = (...commands) => commands.reduce((state, command) => command(state), start);
const tag = (state) =>
  `${itemsOf(state).at(-1).attributes} ${itemsOf(state).at(-1).targets}`.trim();
const made = ({ work }) => [...work.details.values()].map((x) => x.value || x.other).sort();

test("suggested details are shown as such, and Enter takes them", () => {
  expect(tag(start)).toBe("negated? → Lipitor??");
  expect(made(start)).toEqual([]);
  expect(made(after(acceptDocument))).toEqual(["T1", "negated"]);
});

test("a link is accepted with the second of its ends, and goes with a rejected one", () => {
  expect(tag(after(on(fever), accept))).toBe("negated → Lipitor??");
  expect(tag(after(on(fever), accept, on(lipitor), accept))).toBe("negated → Lipitor");
  expect(made(after(on(lipitor), reject, acceptDocument))).toEqual(["negated"]);
});

test("one key rejects the most doubtful, which is saved and can be undone", () => {
  const state = after(on(fever), rejectDetail());
  expect(tag(state)).toBe("negated?");
  const about = { kind: "relation", name: "Caused by", value: "" };
  expect(operationsBetween(start.work, state.work)).toEqual([
    {
      kind: "reject_detail",
      about: { ...about, fragments: fever.fragments, target: lipitor.fragments },
      is_rejected: true,
    },
  ]);
  expect(tag(undo(state))).toBe(tag(start));
  expect(made(after(on(fever), rejectDetail(), rejectDetail(), acceptDocument))).toEqual([
    "present",
  ]);
});

test.each([
  ["present", "→ Lipitor??"],
  ["negated", "negated → Lipitor??"],
  ["uncertain", "uncertain → Lipitor??"],
])("the key of %s settles the suggested value", (value, shown) => {
  expect(tag(after(on(fever), toggleValue("Assertion", value)))).toBe(shown);
});

test("what is taken away again does not come back", () => {
  expect(tag(after(on(fever), toggleNegation, toggleNegation))).toBe("→ Lipitor??");
  const linked = after(on(lipitor), accept, on(fever), accept);
  const link = [...linked.work.details.values()].find(({ kind }) => kind === "relation");
  expect(tag(removeDetail(link)(linked))).toBe("negated");
});

test("accepting without suggestions takes no detail of an annotation", () => {
  const state = after(on(fever), toggleValue("Assertion", "present"), on(lipitor), toggleNegation);
  expect(made(acceptWithoutSuggestions(state))).toEqual(["present"]);
  const mentions = [lipitor, fever].map((x, at) => ({ ...x, id: `T${at + 1}`, flag: "" }));
  expect(made(acceptWithoutSuggestions(sample({ ...document, mentions }, scheme)))).toEqual([]);
});

test("a rejection follows a reshaped mention", () => {
  const longer = span("ADR", "fever today");
  const latest = [negated, cause].map((x) => ({ ...x, mention: longer }));
  const keys = (one) => new Set([signature(start.text, one)]);
  const following = follow(latest, keys(longer), keys(fever));
  expect(tag(after(on(fever), rejectDetail(), nudge("end", 1), following))).toBe("negated?");
});

test("taking one of two links of a type leaves the other", () => {
  const suggestions = [lipitor, zocor, fever].map(suggested);
  const suggested_details = [cause, { ...cause, target: zocor }];
  const state = sample({ ...document, suggestions, suggested_details }, scheme);
  const taken = [on(lipitor), accept, on(fever), accept].reduce((x, command) => command(x), state);
  expect(tag(taken)).toBe("→ Lipitor, Zocor??");
});

test("a detail that one tab takes and another rejects is flagged, in either order", () => {
  const [taken, refused] = [after(acceptDocument), after(on(fever), rejectDetail())];
  const questions = (mine, saved) => {
    const operations = operationsBetween(start.work, mine.work);
    const merged = rebased(operations, baseOf(start, operations), saved, new Set());
    return merged.filter((x) => x.detail?.kind === "question").length;
  };
  expect([questions(taken, refused), questions(refused, taken)]).toEqual([1, 1]);
  expect(questions(taken, after(on(lipitor), accept))).toBe(0);
});

test("a new mention changes only the links that point at it", () => {
  const state = sample(
    { ...document, suggestions: [lipitor, zocor, fever].map(suggested) },
    scheme,
  );
  const fresh = new Set([signature(state.text, zocor)]);
  const unsure = { ...negated, value: "uncertain" };
  expect(follow([unsure, cause], fresh, new Set())(state)).toBe(state);
  const moved = follow([unsure, { ...cause, target: zocor }], fresh, new Set())(state);
  expect(tag(moved)).toBe("negated? → Zocor??");
});
