import { afterEach, expect, test, vi } from "vitest";
import { Outbox } from "./outbox";

const edit = (id, documentId = 1) => ({ id, documentId });

function answering(...statuses) {
  const sent = [];
  const outbox = new Outbox(async ({ id }) => {
    sent.push(id);
    const status = statuses.shift() ?? 200;
    if (status !== 200) throw Object.assign(new Error("No."), { status });
  });
  return { outbox, sent };
}

afterEach(() => vi.useRealTimers());

test("an edit is sent again, with its id, before any later one", async () => {
  vi.useFakeTimers();
  const { outbox, sent } = answering(0, 403, 500);
  outbox.add(edit("a"));
  outbox.add(edit("b"));
  await vi.advanceTimersByTimeAsync(0);
  expect(outbox.state()).toMatchObject({ waiting: 2, trouble: "unreachable" });
  await vi.runAllTimersAsync();
  expect(sent).toEqual(["a", "a", "a", "a", "b"]);
  expect(outbox.state()).toMatchObject({ waiting: 0, trouble: null });
});

test("a conflict stops that document's edits and no other's", async () => {
  const { outbox, sent } = answering(409);
  for (const one of [edit("a"), edit("b"), edit("c", 2)]) outbox.add(one);
  await outbox.emptied();
  expect(sent).toEqual(["a", "c"]);
  expect([...outbox.state().refusals]).toEqual([[1, "No."]]);
});
