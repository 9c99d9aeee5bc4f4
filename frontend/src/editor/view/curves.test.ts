import { expect, test } from "vitest";
import { curveBetween, headOf, labelOn, spotOn } from "./curves";

const box = (left, top) => ({ left, right: left + 40, top, bottom: top + 45 });
const PAGE = { left: 0, right: 900, top: 0, bottom: 900 };

test("an arc within a row goes over the words, also between two mentions of the same words", () => {
  for (const other of [box(300, 100), box(0, 100)]) {
    const curve = curveBetween(box(0, 100), other);
    expect([curve[0][1], curve[3][1]]).toEqual([100, 100]);
    expect(spotOn(curve, 0.5)[1]).toBeLessThan(90);
    expect(curve[3][0] - curve[0][0]).toBeGreaterThan(10);
  }
});

test("an arc between rows crosses neither mention, and its head points at the target", () => {
  const [down, up] = [curveBetween(box(0, 0), box(0, 200)), curveBetween(box(0, 200), box(0, 0))];
  expect([down[0][1], down[3][1], up[0][1], up[3][1]]).toEqual([45, 200, 200, 45]);
  expect([headOf(down), headOf(up)]).toEqual(["20,200 23,194 17,194", "20,45 17,51 23,51"]);
});

test("labels keep clear of each other and stay on the page", () => {
  const curve = curveBetween(box(0, 0), box(0, 200));
  const first = labelOn(curve, [80, 14], PAGE, []);
  const second = labelOn(curve, [80, 14], PAGE, [{ ...first, weight: 1 }]);
  expect(first.left).toBe(0);
  expect(Math.abs(second.top - first.top)).toBeGreaterThanOrEqual(14);
});
