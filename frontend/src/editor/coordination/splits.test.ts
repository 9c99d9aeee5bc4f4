import { expect, test } from "vitest";
import { readings } from "./readings.test-support";

test.each([
  [
    "Pain in hip, lower back, knees & elbow",
    "Pain in hip | Pain in … lower back | Pain in … knees | Pain in … elbow",
  ],
  ["hip/leg/foot pain", "hip … pain | leg … pain | foot pain"],
  [
    "Joint and Muscle Pain / Stiffness",
    "Joint … Pain | Joint … Stiffness | Muscle Pain | Muscle … Stiffness",
  ],
  ["severe leg 🦵 and arm cramps", "severe leg … cramps | severe … arm cramps"],
  ["rash on the neck, and also on the chest", "rash on the neck | rash on … chest"],
  ["muscle\r\n  pain and weakness", "muscle pain | muscle … weakness"],
  ["nausea, vomiting or abdominal pain", "nausea | vomiting | abdominal pain"],
  ["5 mg/kg and 10 mg/kg", "5 mg/kg | 10 mg/kg"],
  ["nausea, vomiting", "nausea | vomiting"],
])("%s", (phrase, first) => {
  expect(readings(phrase)[0]).toBe(first);
});

test("later readings differ in what is shared, and none comes twice", () => {
  const all = readings("pain in my arms and chest");
  expect(all.slice(0, 2)).toEqual([
    "pain in my arms | pain in my … chest",
    "pain in my arms | pain in … chest",
  ]);
  expect(new Set(all).size).toBe(all.length);
});

test("a phrase with no list in it has no reading", () => {
  expect(["chest pain", "BP of 140/90", "and", ""].flatMap((x) => readings(x))).toEqual([]);
});
