import { expect, test, vi } from "vitest";
import { placeIn } from "./inList";
import { arrivedAt } from "./trail";

vi.mock("../api/client", () => ({})); // it reads the page

test("a stretch of a list answers only where it has both neighbours, or the list ends", () => {
  const stretch = { ids: [4, 7, 9], first: 11, total: 13 };
  expect([4, 5, 7, 9].map((id) => placeIn(stretch, id))).toEqual([
    undefined,
    undefined,
    { position: 12, total: 13, previous: 4, next: 9 },
    { position: 13, total: 13, previous: 7, next: undefined },
  ]);
});

test("a step back keeps the trail, and a document that the queue gives again becomes its end", () => {
  expect(arrivedAt({ ids: [1, 2, 3], at: 2 }, 2).ids).toEqual([1, 2, 3]);
  expect(arrivedAt({ ids: [1, 2, 3], at: 3 }, 2).ids).toEqual([1, 3, 2]);
});
