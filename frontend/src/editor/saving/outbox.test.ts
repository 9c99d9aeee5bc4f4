import { afterEach, expect, test, vi } from "vitest";
import { Outbox } from "./outbox";

function shelfWith(kept, hasRoom = true) {
  return {
    watch(onChange) {
      this.changed = onChange;
    },
    all: () => [...kept],
    keep: (edit) => hasRoom && kept.push(edit) > 0,
    drop: (edit) => kept.splice(kept.indexOf(edit), 1),
  };
}

function answering(shelf, ...statuses) {
  const sent = [];
  const outbox = new Outbox(async ({ id }) => {
    sent.push(id);
    const status = statuses.shift() ?? 200;
    if (status !== 200) throw Object.assign(new Error("No."), { status });
    return { asMade: true };
  }, shelf);
  return { outbox, sent };
}

afterEach(() => vi.useRealTimers());

test("an edit is sent again, with its id, before any later one", async () => {
  vi.useFakeTimers();
  const { outbox, sent } = answering(shelfWith([]), 0, 403, 500);
  void outbox.add({ id: "a" });
  void outbox.add({ id: "b" });
  await vi.advanceTimersByTimeAsync(0);
  expect(outbox.state()).toMatchObject({ waiting: 2, trouble: "unreachable", atRisk: false });
  await vi.runAllTimersAsync();
  expect(sent).toEqual(["a", "a", "a", "a", "b"]);
  expect(outbox.state()).toMatchObject({ waiting: 0, trouble: null });
});

test("a document that the server fails at holds up no other", async () => {
  vi.useFakeTimers();
  const { outbox, sent } = answering(shelfWith([]), 500, 200, 500);
  for (const id of ["1a", "1b", "2a"]) void outbox.add({ id, documentId: Number(id[0]) });
  await Promise.all([outbox.emptied(2), vi.advanceTimersByTimeAsync(2000)]);
  expect([sent, outbox.state().trouble]).toEqual([["1a", "2a", "1a"], "failing"]);
});

test("what an earlier page left goes first, and leaves the shelf once it has arrived", async () => {
  const kept = [{ id: "old" }];
  const { outbox, sent } = answering(shelfWith(kept));
  await outbox.add({ id: "new" });
  expect([sent, kept]).toEqual([["old", "new"], []]);
});

test("an edit that the shelf can't keep is at risk until it has arrived", async () => {
  const { outbox } = answering(shelfWith([], false));
  const arrived = outbox.add({ id: "a" });
  expect(outbox.state().atRisk).toBe(true);
  await arrived;
  expect(outbox.state().atRisk).toBe(false);
});

test.each([
  ["closed", ["theirs", "own"]],
  ["quicker", ["own"]],
])("another tab's edit waits here too, and that tab is %s", async (fate, expected) => {
  vi.useFakeTimers();
  const kept = [];
  const shelf = shelfWith(kept);
  const { outbox, sent } = answering(shelf);
  kept.push({ id: "theirs" });
  shelf.changed();
  expect(outbox.state().waiting).toBe(1);
  void outbox.add({ id: "own" });
  if (fate === "quicker") {
    kept.shift();
    shelf.changed();
  }
  await vi.runAllTimersAsync();
  expect([sent, kept]).toEqual([expected, []]);
});
