import { expect, test } from "vitest";
import { amountDone } from "./progress";

test.each([
  [0, "Making suggestions: 96% of a long document", 0.96],
  [3, "Making suggestions: 50% of a long document", 3.5],
  [3, "Making suggestions", 3],
])("after %i documents, “%s” fills the bar to %f", (done, message, amount) => {
  expect(amountDone({ done, message })).toBe(amount);
});
