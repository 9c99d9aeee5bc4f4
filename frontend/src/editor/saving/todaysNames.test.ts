import { expect, test } from "vitest";
import { nudge, reject, relabel } from "../commands";
import { removeDetail, toggleValue } from "../details";
import { attribute, sample } from "../sample.test-support";
import { baseOf } from "./base";
import { rebased } from "./merging";
import { operationsBetween } from "./operations";
import { inTodaysNames } from "./todaysNames";

const mention = (id, label, ...fragment) => ({ id, label, fragments: [fragment], flag: "" });
const [drug, rash] = [mention("T1", "Drug", 0, 7), mention("T2", "ADR", 13, 17)];
const said = (name, value = "") => ({ kind: "attribute", mention: "T2", name, other: "", value });
const link = (name) => ({ kind: "relation", mention: "T2", name, other: "T1", value: "" });
const scheme = { attributes: [attribute("Neg", []), attribute("Grade", ["low", "high"])] };

const work = (details, mentions = [drug, rash]) => ({
  ...sample({ text: "aspirin gave rash and itch", next_number: 9, mentions, details }, scheme),
  focus: "T2",
});

/** What is sent for a command that was given on `own`. `names` has today's, by the former ones. */
async function sent(own, command, saved, names) {
  const today = (word) => names[word] ?? word;
  const made = operationsBetween(own.work, command(own).work);
  const { operations, base } = await inTodaysNames(
    { operations: made, base: baseOf(own, made) },
    async ({ labels, details }) => ({
      labels: labels.map(today),
      details: details.map((x) => ({ ...x, name: today(x.name), value: today(x.value) })),
    }),
  );
  return rebased(operations, base, saved, new Set())
    .filter(({ kind }) => kind !== "decide" && kind !== "reject_detail")
    .map(({ kind, id, label, detail }) =>
      detail ? [detail.name, detail.value] : [kind, id, label],
    );
}

test("a flag is switched off under its new name", async () => {
  const [own, saved] = [work([said("Neg")]), work([said("Negated")])];
  expect(await sent(own, toggleValue("Neg", ""), saved, { Neg: "Negated" })).toEqual([
    ["Negated", null],
  ]);
});

test("a value that was renamed is not taken for another tab's", async () => {
  const [own, saved] = [work([said("Grade", "low")]), work([said("Grade", "mild")])];
  expect(await sent(own, toggleValue("Grade", "high"), saved, { low: "mild" })).toEqual([
    ["Grade", "high"],
  ]);
});

const [typo, right, mended] = [link("casued_by"), link("caused_by"), { casued_by: "caused_by" }];

test("a link is removed under the name of its type's heir", async () => {
  expect(await sent(work([typo]), removeDetail(typo), work([right]), mended)).toEqual([
    ["caused_by", null],
  ]);
});

test("two links that have become one stay when one is removed", async () => {
  expect(await sent(work([typo, right]), removeDetail(typo), work([right]), mended)).toEqual([]);
});

test("a mention whose link was renamed is removed without a question", async () => {
  expect(await sent(work([typo]), reject, work([right]), mended)).toEqual([
    ["remove", "T2", undefined],
  ]);
});

const [merged, heir] = [work([], [drug, { ...rash, label: "Sign" }]), { ADR: "Sign" }];

test("a mention whose label was merged is changed, and not doubled", async () => {
  expect(await sent(work([]), nudge("end", 1), merged, heir)).toEqual([["change", "T2", "Sign"]]);
});

test("a relabelling that the merge has done too is not asked about", async () => {
  expect(await sent(work([]), relabel("Sign"), merged, heir)).toEqual([["change", "T2", "Sign"]]);
});

test("two mentions that have become one stay when one is removed", async () => {
  const twin = mention("T3", "Sign", 13, 17);
  const operations = await sent(work([], [drug, rash, twin]), reject, work([], [drug, twin]), heir);
  expect(operations.map(([kind]) => kind)).not.toContain("remove");
});
