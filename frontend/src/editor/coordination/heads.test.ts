import { expect, test } from "vitest";
import { draw } from "../commands";
import { shareHead, split } from "../alternatives";
import { sample, shown } from "../sample.test-support";

function sharing(text, mention, ...conjuncts) {
  const place = (words) => [text.indexOf(words), text.indexOf(words) + words.length];
  const steps = [draw(place(mention)), ...conjuncts.map((words) => shareHead(place(words)))];
  return steps.reduce((state, command) => command(state), sample({ text }));
}
const last = (state) =>
  shown(state)
    .find((line) => line.startsWith(`${state.focus} `))
    .replace(/^\S+ ADR /, "");

test.each([
  ["muscle pain and fatigue", "muscle pain", ["fatigue"], "muscle … fatigue"],
  ["pain in lower back, knees", "pain in lower back", ["knees"], "pain in … knees"],
  ["pain in hip and in the neck", "pain in hip", ["in the neck"], "pain in … neck"],
  ["hip and lower back pain", "lower back pain", ["hip"], "hip … pain"],
  ["tingling and numbness in hands", "numbness in hands", ["tingling"], "tingling … in hands"],
  ["sore feet, hands or wrists", "sore feet", ["hands", "wrists"], "sore … wrists"],
])("%s", (text, mention, conjuncts, expected) => {
  expect(last(sharing(text, mention, ...conjuncts))).toBe(expected);
});

test("the split key steps to another head", () => {
  const state = split(sharing("muscle pain and fatigue", "muscle pain", "fatigue"));
  expect([last(state), state.past.length]).toEqual(["muscle pain … fatigue", 2]);
});
