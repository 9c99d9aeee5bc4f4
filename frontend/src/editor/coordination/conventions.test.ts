import { expect, test } from "vitest";
import { shareHead, split } from "../alternatives";
import { draw } from "../commands";
import { sample, shown } from "../sample.test-support";
import { conventionsOf } from "./conventions";
import { readings } from "./readings.test-support";

/** From counts such as "my inside 0 2", which are its yes and its no. */
const learned = (counts, label = "ADR") =>
  conventionsOf(
    counts.split(", ").map((count) => {
      const [word, choice, yes, no] = count.split(" ");
      return { label, word, choice, yes: Number(yes), no: Number(no) };
    }),
  );
const under = (counts, phrase) => readings(phrase, learned(counts).get("ADR"));

test.each([
  ["my inside 0 2", "pain in my arms and chest", "pain in … arms | pain in … chest"],
  ["my leading 0 2", "pain in my arms and chest", "pain in my arms | pain in … chest"],
  ["my start 0 2, my inside 9 0", "My arms and legs ache", "arms … ache | legs ache"],
  ["severe start 0 2", "severe leg and arm cramps", "leg … cramps | arm cramps"],
  ["severe leading 0 4", "severe leg and arm cramps", "severe leg … cramps | arm cramps"],
  ["a start 0 5, dull start 0 5", "a dull hip and knee pain", "hip … pain | knee pain"],
  ["today end 0 3", "hip and knee pain today", "hip … pain | knee pain"],
  ["are inside 9 0", "feet are numb and cold", "feet are numb | feet are … cold"],
  ["events trailing 9 0", "venous and arterial events", "venous … events | arterial events"],
  ["und joining 2 0", "Ober- und Unterschenkel", "Ober … schenkel | Unterschenkel"],
  [
    "et joining 3 0, mes inside 0 3, à leading 3 0",
    "mal à mes pieds et mains",
    "mal à … pieds | mal à … mains",
  ],
])("%s: %s", (counts, phrase, first) => {
  expect(readings(phrase)[0]).not.toBe(first);
  expect(under(counts, phrase)[0]).toBe(first);
});

test.each(["my inside 0 1", "my inside 20 21", "his inside 0 9"])("%s is not enough", (counts) => {
  const phrase = "pain in my arms and chest";
  expect(under(counts, phrase)[0]).toBe(readings(phrase)[0]);
});

test("the reading that goes against the habit is still offered", () => {
  const all = under("severe start 0 9", "severe leg and arm cramps");
  expect(all).toContain("severe leg … cramps | severe … arm cramps");
});

test("a conjunct's only word is never left out", () => {
  expect(under("back start 0 9", "back and hip pain")[0]).toBe("back … pain | hip pain");
});

test.each([
  ["ADR", "leg … cramps"],
  ["Sign", "severe leg … cramps"],
])("a split of an ADR under the conventions of %s gives %s", (label, first) => {
  const text = "severe leg and arm cramps";
  const state = { ...sample({ text }), conventions: learned("severe start 0 2", label) };
  expect(shown(split(draw([0, text.length])(state)))).toContainEqual(
    expect.stringContaining(`ADR ${first}`),
  );
});

test("a shared head follows them too", () => {
  const text = "pain in my arms and chest";
  const state = { ...sample({ text }), conventions: learned("my leading 0 2") };
  expect(shown(shareHead([20, 25])(draw([0, 15])(state)))).toContain("T2 ADR pain in … chest");
});
