import { expect, test } from "vitest";
import { merge, split } from "../alternatives";
import { draw } from "../commands";
import { sample, shown } from "../sample.test-support";
import { readings } from "./readings.test-support";

test.each([
  ["hypo- and hyperkalemia", "hypo … kalemia | hyperkalemia"],
  ["Hyper\u2011 or HYPOkalemia", "Hyper … kalemia | HYPOkalemia"],
  ["pre- or postoperative bleeding", "pre … operative bleeding | postoperative bleeding"],
  ["pre- and post-operative pain", "pre … operative pain | post-operative pain"],
  ["hypo-/hyperthyroidism", "hypo … thyroidism | hyperthyroidism"],
  ["hypo/hyperthyroidism", "hypo … thyroidism | hyperthyroidism"],
  ["drug- or alcohol-induced hepatitis", "drug … induced hepatitis | alcohol-induced hepatitis"],
  ["intra- and extrahepatic", "intra … hepatic | extrahepatic"],
  ["pre-, peri- and postnatal", "pre … natal | peri … natal | postnatal"],
  ["severe hypo- or hypertension", "severe hypo … tension | severe … hypertension"],
  ["nausea, hypo- or hypertension, rash", "nausea | hypo … tension | hypertension | rash"],
  [
    "hypo- or hyperkalemia, brady- or tachycardia",
    "hypo … kalemia | hyperkalemia | brady … cardia | tachycardia",
  ],
  ["drug-induced or -related rash", "drug-induced … rash | drug … related rash"],
  ["Ober-/Unterschenkel", "Ober … schenkel | Unterschenkel"],
  ["pre- and post operative pain", "pre … operative pain | post operative pain"],
  ["headache- and nausea", "headache | nausea"],
  ["hyper and anxious", "hyper | anxious"],
  ["over or underdose", "over … dose | underdose"],
])("%s", (phrase, first) => {
  expect(readings(phrase)[0]).toBe(first);
});

test("later readings cut elsewhere, or nowhere", () => {
  const all = readings("hypo- and hyperkalemia");
  expect(all).toContain("hypo | hyperkalemia");
  expect(all.filter((reading) => reading.startsWith("hypo …"))).toHaveLength(4);
});

test("a word that only begins like a prefix stays whole", () => {
  const all = readings("mid and distal femur");
  expect(all).toContain("mid … femur | distal femur");
  expect(all.join()).not.toContain("… stal");
});

test("a conjunct that is one small word is not left out", () => {
  expect(readings("over and under dosing")).not.toContain("dosing | dosing");
});

test("a stub with nothing to borrow from stays as it is", () => {
  expect(readings("rash and hypo-")[0]).toBe("rash | hypo");
});

test("a merge restores the words that a split has cut", () => {
  const text = "hypo- and hyperkalemia";
  const apart = split(draw([0, text.length])(sample({ text })));
  expect(shown(merge(apart))).toEqual([expect.stringContaining(`ADR ${text}`)]);
});
