import { expect, test } from "vitest";
import { matching } from "./labelMatching";

const labels = [
  ["Therapeutic_procedure", "Tx"],
  ["Diagnostic_procedure", ""],
  ["DoseForm", ""],
  ["Dose", ""],
  ["Sévérité", ""],
].map(([name, short_name]) => ({ name, short_name }));

test.each([
  ["dose", ["Dose", "DoseForm"]],
  ["dp", ["Diagnostic_procedure"]],
  ["diag proc", ["Diagnostic_procedure"]],
  ["PROC", ["Therapeutic_procedure", "Diagnostic_procedure"]],
  ["tx", ["Therapeutic_procedure"]],
  ["sev", ["Sévérité"]],
  ["(", []],
])("%s finds %j", (typed, wanted) => {
  expect(matching(labels, typed).map(({ name }) => name)).toEqual(wanted);
});
