import fc from "fast-check";
import { expect, test } from "vitest";
import * as commands from "./commands";
import { setDetail, toggleNegation } from "./details";
import { focusAt, focusOn, offer, step } from "./focus";
import { tidy } from "./fragments";
import { itemsOf } from "./items";
import { linkTo } from "./linking";
import { lostLinks } from "./links";
import { alsoLabel, merge, nextAlternative, shareHead, split } from "./alternatives";
import { attribute, relation, sample, shown } from "./sample.test-support";
import { operationsBetween } from "./saving/operations";
import { signature } from "./state";

const { accept, acceptDocument, draw, nudge, redo, reject, relabel, toggleFragment, undo } =
  commands;

const scheme = {
  attributes: [attribute("Negated", []), attribute("POLARITY", ["NEG", "POS"])],
  relations: [relation("After", ["<ANY>"], ["<ANY>"])],
};
const relate = (key) => (state) => linkTo(state.focus, key)(state);
// prettier-ignore
const start = sample({
  text: "😀 muscle pain and fatigue\nrash",
  next_number: 8,
  mentions: [{ id: "T7", label: "ADR", fragments: [[26, 29]], flag: "The file quotes “rash”." }],
  suggestions: [
    { label: "ADR", fragments: [[2, 13]], alternatives: [[{ label: "ADR", fragments: [[2, 25]] }]] },
    { label: "ADR", fragments: [[2, 8], [18, 25]], alternatives: [
      [{ label: "ADR", fragments: [[2, 13]] }, { label: "ADR", fragments: [[18, 25]] }],
      [{ label: "Sign", fragments: [[9, 25]] }],
    ] },
  ],
}, scheme);

const after = (...steps) => steps.reduce((state, command) => command(state), start);
const verdicts = (state) => [...state.work.decisions.values()].map(({ verdict }) => verdict);

test("accepting and rejecting move on to the next suggestion", () => {
  const state = after(accept, reject);
  expect(shown(state)).toEqual(["T8 ADR muscle pain", "T7 ADR ras"]);
  expect(verdicts(state)).toEqual(["accepted", "rejected"]);
});

test("drawing a suggestion accepts it, and drawing it again adds nothing", () => {
  const state = after(draw([2, 13]), draw([2, 14]));
  expect(shown(state)).toEqual(["T8 ADR muscle pain", "? ADR muscle … fatigue", "T7 ADR ras"]);
  expect(state.past).toHaveLength(1);
});

test("a drag over the focused suggestion replaces it, and one over an annotation nests", () => {
  expect(shown(after(draw([9, 13])))).toEqual([
    "? ADR muscle … fatigue",
    "T8 ADR pain",
    "T7 ADR ras",
  ]);
  expect(shown(after(accept, step(-1), draw([9, 13])))).toContain("T8 ADR muscle pain");
});

test("a drag replaces other suggestions of its label, and one with a gap only if it takes all in", () => {
  const drawn = (...given) => shown(after(focusOn(null), draw(...given))).slice(0, -1);
  expect(drawn([2, 8])).toEqual(["T8 ADR muscle", "? ADR muscle … fatigue"]);
  expect(drawn([2, 25])).toEqual(["T8 ADR muscle pain and fatigue"]);
  expect(drawn([2, 8], "Site")).toHaveLength(3);
});

test("a detail accepts a suggestion, and comes back with its removed mention", () => {
  const negated = after(toggleNegation);
  expect(shown(negated)[0]).toBe("T8 ADR muscle pain Negated");
  expect(shown(undo(reject(negated)))).toEqual(shown(negated));
  expect(shown(toggleNegation(negated))[0]).toBe("T8 ADR muscle pain");
});

test("a question outlasts accepting and a change of the mention's ends", () => {
  const state = after(setDetail({ kind: "question", name: "" }, "Whose?"), nudge("end", 1), accept);
  expect(shown(state)[0]).toBe("T8 ADR muscle pain and ⚑");
});

test("every part of a split keeps the attributes, and a merge keeps all that was said", () => {
  const [negate, note] = [toggleNegation, setDetail({ kind: "note", name: "N" }, "new")];
  expect(shown(after(merge, negate, split)).slice(0, 2)).toEqual([
    "T8 ADR muscle pain Negated",
    "T9 ADR muscle … fatigue Negated",
  ]);
  const merged = after(accept, negate, note, step(-1), merge);
  expect(shown(merged)[0]).toBe("T8 ADR muscle pain and fatigue Negated ⚑");
  expect(itemsOf(merged)[0].details.map(({ value }) => value)).toContain("new");
});

test("new suggestions leave the focus where it is", () => {
  expect(after(focusAt(27), offer(start.suggestions.slice(1))).focus).toBe("T7");
});

test("negation takes the attribute that the document has for it", () => {
  const polarity = setDetail({ kind: "attribute", name: "POLARITY" }, "NEG");
  const negate = toggleNegation;
  expect(shown(after(polarity, step(1), negate, step(-1), negate)).slice(0, 2)).toEqual([
    "T8 ADR muscle pain",
    "T9 ADR muscle … fatigue NEG",
  ]);
});

test("removing a mention says which links went with it", () => {
  const removed = after(relate("T7"), focusAt(27), reject);
  expect([removed, undo(removed)].map(lostLinks)).toEqual([["After"], []]);
});

test("a second label leaves the first", () => {
  expect(shown(after(accept, step(-1), alsoLabel("Sign"))).slice(0, 2)).toEqual([
    "T8 ADR muscle pain",
    "T9 Sign muscle pain",
  ]);
});

test("a fragment is added and taken away with the same gesture", () => {
  expect(shown(after(toggleFragment([18, 25])))[0]).toBe("T8 ADR muscle pain … fatigue");
  expect(shown(after(toggleFragment([2, 8])))[1]).toBe("T8 ADR pain");
  expect(after(toggleFragment([2, 13]))).toBe(start);
});

test("another label changes a suggestion, which then stays away", () => {
  const state = after(relabel("Symptom"), offer(start.suggestions));
  expect(shown(state).slice(0, 2)).toEqual(["T8 Symptom muscle pain", "? ADR muscle … fatigue"]);
  expect([verdicts(state), state.label]).toEqual([["changed"], "Symptom"]);
});

test("a removed annotation does not come back as a suggestion", () => {
  expect(shown(after(accept, step(-1), reject))).toEqual(["? ADR muscle … fatigue", "T7 ADR ras"]);
});

test("a flag goes when the offsets are confirmed or mended, not with a new label", () => {
  const flag = (command) => after(focusAt(27), command).work.mentions[0].flag;
  expect([flag(accept), flag(toggleFragment([26, 30]))]).toEqual(["", ""]);
  expect(flag(relabel("Sign"))).not.toBe("");
});

test("accepting the document takes the remaining suggestions in bulk, and locks it", () => {
  const state = after(reject, acceptDocument);
  expect(shown(state)).toEqual(["T8 ADR muscle … fatigue", "T7 ADR ras"]);
  expect([...state.work.decisions.values()].map(({ inBulk }) => inBulk)).toEqual([false, true]);
  expect(draw([14, 17])(state)).toBe(state);
});

test("clicking a shared word steps through its mentions", () => {
  const keys = itemsOf(start).map(({ key }) => key);
  expect([after(focusAt(4)).focus, after(focusAt(4), focusAt(4)).focus]).toEqual([
    keys[1],
    keys[0],
  ]);
});

test("one key steps through the alternatives and back, as one step to undo", () => {
  const pressed = (times) => after(step(1), ...Array(times).fill(nextAlternative));
  expect(shown(pressed(1))).toEqual(["T8 ADR muscle pain", "T9 ADR fatigue", "T7 ADR ras"]);
  expect(shown(pressed(2))).toEqual(["T10 Sign pain and fatigue", "T7 ADR ras"]);
  expect(verdicts(pressed(2))).toEqual(["changed", "changed"]);
  expect(undo(pressed(2)).work).toBe(start.work);
  expect([pressed(3).work, pressed(3).past]).toEqual([start.work, []]);
});

test("an alternative neither brings back a rejected mention nor removes an annotation", () => {
  expect(shown(after(reject, nextAlternative))[0]).toBe("T8 Sign pain and fatigue");
  expect(shown(after(accept, nextAlternative, nextAlternative))).toContain("T8 ADR muscle pain");
});

test("a coordination merges and splits again, and its annotation keeps its id", () => {
  expect(shown(after(merge))).toEqual(["T8 ADR muscle pain and fatigue", "T7 ADR ras"]);
  expect(shown(after(merge, split)).slice(0, 2)).toEqual([
    "T8 ADR muscle pain",
    "T9 ADR muscle … fatigue",
  ]);
});

test("a whole mention merges with the next on its line, and with none below", () => {
  const merged = after(step(1), nextAlternative, merge);
  expect(shown(merged)).toEqual(["T8 ADR muscle pain and fatigue", "T7 ADR ras"]);
  expect(merge(merged)).toBe(merged);
});

const piece = fc.tuple(fc.nat(30), fc.nat(30)).map((ends) => ends.sort((a, b) => a - b));
const gestures = fc.array(
  fc.oneof(
    fc.constantFrom(accept, reject, undo, redo, step(1), acceptDocument, commands.reopen),
    fc.constantFrom(nextAlternative, split, merge),
    fc.constantFrom("ADR", "Drug").map(relabel),
    fc.tuple(fc.constantFrom("start", "end"), fc.constantFrom(1, -1)).map((x) => nudge(...x)),
    fc.constantFrom(toggleNegation, alsoLabel("Drug"), relate("T7")),
    piece.map((place) => draw(place)),
    piece.map(shareHead),
    piece.map(toggleFragment),
  ),
  { maxLength: 20, size: "max" },
);
const seeded = { seed: 1, numRuns: 300 };

test("undo inverts any run of gestures", () => {
  fc.assert(
    fc.property(gestures, (steps) => {
      let state = after(...steps);
      while (state.past.length) state = undo(state);
      expect(state.work).toBe(start.work);
    }),
    seeded,
  );
});

test("redo inverts undo", () => {
  fc.assert(
    fc.property(gestures, (steps) => {
      const state = after(...steps);
      expect(state.past.length ? redo(undo(state)).work : state.work).toBe(state.work);
    }),
    seeded,
  );
});

test("the operations bring a server to the same mentions, all tidy and distinct", () => {
  fc.assert(
    fc.property(gestures, (steps) => {
      const server = new Map(start.work.mentions.map((mention) => [mention.id, mention]));
      let state = start;
      for (const command of steps) {
        const next = command(state);
        const operations = operationsBetween(state.work, next.work).filter((o) => "id" in o);
        for (const { kind, ...mention } of operations) {
          expect(server.has(mention.id)).toBe(kind !== "add");
          if (kind === "remove") server.delete(mention.id);
          else server.set(mention.id, mention);
        }
        state = next;
      }
      const { mentions } = state.work;
      expect(server).toEqual(new Map(mentions.map((mention) => [mention.id, mention])));
      expect(new Set(mentions.map((m) => signature(state.text, m))).size).toBe(mentions.length);
      for (const { fragments } of mentions) expect(fragments).toEqual(tidy(state.text, fragments));
    }),
    seeded,
  );
});
