import fc from "fast-check";
import { expect, test } from "vitest";
import { accept, acceptDocument, draw, nudge, redo, reject, relabel, undo } from "../commands";
import { setDetail, setField, toggleNegation, toggleValue } from "../details";
import { addEvent, eventsOf, leaveEquivalence, removeEvent } from "../events";
import { linkTo } from "../linking";
import { linksIn } from "../links";
import { focusAt, step } from "../focus";
import { attribute, relation, sample, shown } from "../sample.test-support";
import { detailKey, signature } from "../state";
import { baseOf } from "./base";
import { rebased } from "./merging";
import { operationsBetween } from "./operations";

const start = sample(
  {
    text: "bad rash and hip pain, sore feet",
    next_number: 2,
    mentions: [{ id: "T1", label: "ADR", fragments: [[4, 8]], flag: "" }],
    suggestions: [{ label: "ADR", fragments: [[13, 21]], alternatives: [] }],
  },
  { events: [{ label: "ADR", roles: [{ name: "With", takes: ["ADR"], is_repeated: true }] }] },
);

/** The server's part, with its checks. */
function applied(state, operations) {
  const mentions = new Map(state.work.mentions.map((mention) => [mention.id, mention]));
  const [details, decisions] = [new Map(state.work.details), new Map(state.work.decisions)];
  let { nextNumber } = state;
  let { status } = state.work;
  for (const { kind, detail, ...given } of operations) {
    if ("id" in given && mentions.has(given.id) === (kind === "add")) throw new Error(kind);
    if (kind === "remove") mentions.delete(given.id);
    else if ("id" in given) mentions.set(given.id, given);
    if (kind === "add") nextNumber = Math.max(nextNumber, Number(given.id.slice(1)) + 1);
    if (kind === "set_status") status = given.status;
    if (kind === "decide" && given.verdict) decisions.set(signature(state.text, given), given);
    else if (kind === "decide") decisions.delete(signature(state.text, given));
    if (detail?.value === null) details.delete(detailKey(detail));
    else if (detail?.mention && !mentions.has(detail.mention)) throw new Error("no such mention");
    else if (detail) details.set(detailKey(detail), detail);
  }
  const work = { ...state.work, mentions: [...mentions.values()], details, decisions, status };
  return { ...state, work, nextNumber };
}

/** Their edits are saved first. Mine, made in a tab that hasn't seen them, follow one by one. */
function merged(theirs, mine, first = start) {
  let saved = theirs.reduce((state, command) => command(state), first);
  let own = first;
  const shared = new Set();
  for (const command of mine) {
    const next = command(own);
    const operations = operationsBetween(own.work, next.work);
    saved = applied(saved, rebased(operations, baseOf(own, operations), saved, shared));
    own = next;
  }
  return saved;
}

const [rash, feet, sore] = [focusAt(5), draw([28, 32]), draw([23, 27])];
const note = (text) => setDetail({ kind: "note", name: "AnnotatorNotes" }, text);

test("two new mentions with one id both stay, and later edits follow the right one", () => {
  const state = merged([sore], [feet, relabel("Site"), toggleNegation]);
  expect(shown(state).slice(2)).toEqual(["T2 ADR sore", "T3 Site feet Negated"]);
});

test("the same mention made in both is one", () => {
  expect(shown(merged([feet, accept], [accept, feet]))).toHaveLength(3);
});

test("a mention changed in both ways stays twice, with a question", () => {
  const state = merged([rash, nudge("start", -1)], [rash, relabel("Sign")]);
  expect(shown(state).slice(0, 2)).toEqual(["T1 ADR bad rash", "T2 Sign rash ⚑"]);
});

test("a removal yields to a change or a note, whichever came first", () => {
  const change = [rash, relabel("Sign")];
  expect(shown(merged(change, [rash, reject]))[0]).toBe("T1 Sign rash ⚑");
  expect(shown(merged([rash, reject], change))[0]).toBe("T1 Sign rash ⚑");
  expect(shown(merged([rash, note("Left arm")], [rash, reject]))[0]).toBe("T1 ADR rash ⚑");
  expect(shown(merged([rash, reject], [rash, note("Left arm")]))[0]).toBe("T1 ADR rash ⚑");
});

test("accepting the document does not bring back what the other tab rejected", () => {
  const state = merged([reject], [acceptDocument]);
  expect([shown(state), state.work.status]).toEqual([["T1 ADR rash"], "accepted"]);
  expect(shown(merged([reject], [accept]))[1]).toBe("T2 ADR hip pain ⚑");
});

test("two notes on one mention are both kept", () => {
  const { details } = merged([rash, note("Left")], [rash, note("Right")]).work;
  expect([...details.values()].map(({ value }) => value)).toEqual(["Left / Right"]);
});

test("undo and redo bring back my details, and not those of their mention with that id", () => {
  const negate = toggleNegation;
  expect(shown(merged([sore, negate, reject], [feet, undo, redo]))[2]).toMatch(/ADR feet$/);
  expect(shown(merged([sore], [feet, negate, reject, undo]))[3]).toMatch(/ADR feet Negated$/);
});

test("my removal or undo does not take their question, or their making of the same", () => {
  const ask = setDetail({ kind: "question", name: "" }, "Old?");
  expect(shown(merged([rash, ask], [rash, reject]))[0]).toBe("T1 ADR rash ⚑");
  expect(shown(merged([feet], [feet, undo]))).toContain("T2 ADR feet");
});

const piece = fc.tuple(fc.nat(32), fc.nat(32)).map((ends) => ends.sort((a, b) => a - b));
const gestures = fc.array(
  fc.oneof(
    fc.constantFrom(accept, reject, undo, step(1), relabel("Sign"), nudge("end", 1), note("x")),
    piece.map((place) => draw(place)),
  ),
  { maxLength: 8, size: "max" },
);
const spelled = (state) => state.work.mentions.map((mention) => signature(state.text, mention));
const seeded = { seed: 1, numRuns: 300 };

test("a merge is valid, has no doubles, and keeps each mention that either made", () => {
  fc.assert(
    fc.property(gestures, gestures, (theirs, mine) => {
      const result = spelled(merged(theirs, mine));
      const made = [theirs, mine]
        .flatMap((steps) => spelled(steps.reduce((state, command) => command(state), start)))
        .filter((mention) => !spelled(start).includes(mention));
      expect(new Set(result).size).toBe(result.length);
      expect(result).toEqual(expect.arrayContaining(made));
    }),
    seeded,
  );
});

test("with nothing to merge, the edits are as they were made", () => {
  fc.assert(
    fc.property(gestures, (mine) => {
      const own = mine.reduce((state, command) => command(state), start);
      expect(shown(merged([], mine)).sort()).toEqual(shown(own).sort());
    }),
    seeded,
  );
});

test("an edit reopens work that was accepted meanwhile, unless it changes nothing there", () => {
  const statusAfter = (...mine) => merged([acceptDocument], mine).work.status;
  expect(statusAfter(feet)).toBe("open");
  expect(statusAfter(accept)).toBe("accepted");
  expect(statusAfter(feet, acceptDocument)).toBe("accepted");
});

test("links follow a mention that the merge gives another id", () => {
  const state = merged([sore, linkTo("T2", "T1")], [feet, linkTo("T2", "T1")]);
  expect(linksIn(state.work).map(({ from, to }) => [from, to])).toEqual([
    ["T2", "T1"],
    ["T3", "T1"],
  ]);
  expect(new Set(["T2", "T3"].flatMap((id) => eventsOf(state, id))).size).toBe(2);
});

test("an event that one tab removes comes back for the other's argument, with a question", () => {
  const both = [sore, rash, addEvent].reduce((state, command) => command(state), start);
  const [, second] = eventsOf(both, "T1");
  const detail = {
    kind: "argument",
    mention: "T1",
    name: "With",
    other: "T2",
    value: "",
    event: second,
  };
  const operations = [{ kind: "set_detail", detail }];
  const saved = removeEvent("T1", second)(both);
  const state = applied(saved, rebased(operations, baseOf(both, operations), saved, new Set()));
  expect([eventsOf(state, "T1").includes(second), shown(state)[0]]).toEqual([
    true,
    "T1 ADR rash ⚑",
  ]);
});

test("a field that both tabs set is asked about", () => {
  const state = merged([setField("Drug", "Zocor")], [setField("Drug", "Lipitor")]);
  expect([...state.work.details.values()].map(({ value }) => value)).toEqual([
    "Lipitor",
    "Another tab had set Drug to “Zocor”.",
  ]);
});

test("a mention that one tab links and the other relabels is asked about", () => {
  const state = merged([sore, linkTo("T2", "T1")], [rash, relabel("Sign")]);
  expect(shown(state)[0]).toBe("T1 Sign rash ⚑");
});

const role = (name, takes) => ({ name, takes, is_repeated: false });
const record = sample(
  {
    text: "a b c d e f",
    next_number: 7,
    mentions: ["Stop", "Drug", "Drug", "ADR", "ADR", "ADR"].map((label, n) => ({
      id: `T${n + 1}`,
      label,
      fragments: [[2 * n, 2 * n + 1]],
      flag: "",
    })),
  },
  {
    events: [{ label: "Stop", roles: [role("Theme", ["Drug"]), role("Cause", ["ADR"])] }],
    relations: [relation("Same", ["ADR"], ["ADR"], { is_equivalence: true })],
  },
);
const links = (state) => linksIn(state.work).map(({ from, name, to }) => `${from} ${name} ${to}`);
const flagged = (state) => shown(state).filter((x) => x.endsWith("⚑"));
const [theme, cause] = [linkTo("T1", "T2"), linkTo("T1", "T4")];

test("the first event that both tabs make is one, also for later edits", () => {
  const state = merged([theme], [theme, cause], record);
  expect(links(state)).toEqual(["T1 Theme T2", "T1 Cause T4"]);
  expect([eventsOf(state, "T1").length, flagged(state)]).toEqual([1, []]);
});

test("my undo takes my argument, and not their event", () => {
  expect(links(merged([theme], [cause, undo], record))).toEqual(["T1 Theme T2"]);
  expect(eventsOf(merged([theme], [cause, undo], record), "T1")).toHaveLength(1);
});

test("a further event stays one of its own", () => {
  expect(eventsOf(merged([theme], [focusAt(0), addEvent], record), "T1")).toHaveLength(2);
});

test("two arguments for a role that does not repeat are asked about", () => {
  const other = linkTo("T1", "T3");
  expect(flagged(merged([theme], [other], record))).toEqual(["T1 Stop a ⚑"]);
  expect(flagged(merged([cause], [theme, other], record))).toEqual([]);
});

const [same, alsoSame] = [linkTo("T4", "T5"), linkTo("T5", "T6")];

test("equivalences that share a member are one, also for later edits", () => {
  expect(links(merged([same], [same], record))).toEqual(["T4 Same T5"]);
  for (const mine of [[alsoSame], [same, alsoSame]]) {
    const state = merged([same], mine, record);
    expect([links(state), state.work.details.size]).toEqual([["T4 Same T5", "T5 Same T6"], 3]);
  }
});

test("an equivalence that both made can be left", () => {
  expect(links(merged([same], [same, leaveEquivalence("T4", "Same")], record))).toEqual([]);
});

test("my undo does not break their equivalence, and asks", () => {
  const state = merged([same], [alsoSame, undo], record);
  expect(links(state)).toContain("T4 Same T5");
  expect(flagged(state)).toContain("T6 ADR f ⚑");
});

const attributes = [
  attribute("Assertion", ["present", "negated"], { default: "present" }),
  attribute("Own", [], { default: "" }),
];
const withDefaults = { ...start, scheme: { ...start.scheme, attributes } };
const values = (state) => [...state.work.details.values()].map((x) => x.value || x.name);

test("a default yields to the other tab's choice, whichever came first", () => {
  const negate = [accept, toggleNegation];
  expect(values(merged(negate, [acceptDocument], withDefaults))).toEqual(["negated", "Own"]);
  expect(values(merged([accept], [toggleNegation], withDefaults))).toEqual(["negated", "Own"]);
  expect(values(merged(negate, [accept, undo], withDefaults))).toEqual(["negated", "Own"]);
});

test("a flag that the other tab has switched off does not come back by default", () => {
  const state = merged([accept, toggleValue("Own", "")], [accept], withDefaults);
  expect(values(state)).toEqual(["present"]);
});

test("a mention that only this tab makes gets its defaults", () => {
  expect(values(merged([reject], [feet], withDefaults))).toEqual(["present", "Own"]);
});

test("a field's lost value joins a question that is there already", () => {
  const ask = setDetail({ kind: "question", name: "" }, "Old?");
  const state = merged([rash, ask, setField("Drug", "Zocor")], [setField("Drug", "Lipitor")]);
  expect(values(state)).toContain("Old? / Another tab had set Drug to “Zocor”.");
});

test("a field's lost value is told of in a document with no mention", () => {
  const [empty, told] = [sample({ text: "well" }), []];
  const operations = operationsBetween(empty.work, setField("Drug", "Lipitor")(empty).work);
  const saved = setField("Drug", "Zocor")(empty);
  rebased(operations, baseOf(empty, operations), saved, new Set(), (text) => told.push(text));
  expect(told).toEqual(["Another tab had set Drug to “Zocor”."]);
});
