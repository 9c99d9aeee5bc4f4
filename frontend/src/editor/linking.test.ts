import fc from "fast-check";
import { expect, test } from "vitest";
import { merge, split } from "./alternatives";
import { acceptDocument, draw, onSelected, redo, reject, relabel, undo } from "./commands";
import { setField, toggleNegation, toggleValue } from "./details";
import { addEvent, eventsOf, leaveEquivalence, removeEvent } from "./events";
import { dismiss, focusOn, selectAlike, step, toggleSelected } from "./focus";
import { inWords } from "./fragments";
import { itemAt, itemsOf } from "./items";
import { choicesOf, choose, linkTheRest, linkTo, mayLink, startLinking } from "./linking";
import { linksIn } from "./links";
import { lostByRelabelling } from "./relabelling";
import { lackingIn } from "./required";
import { attribute, relation, sample } from "./sample.test-support";
import { pressWord, keyedWords, showWordKeys } from "./wordKeys";

const text = "Lipitor gave me cramps and rash. Stopped it. Zocor: nausea, hip and leg pain";
const at = (words) => [text.indexOf(words), text.indexOf(words) + words.length];
const marked = { Lipitor: "Drug", cramps: "ADR", rash: "ADR", Stopped: "Stop", Zocor: "Drug" };
const role = (name, takes, more) => ({
  name,
  takes,
  is_required: false,
  is_repeated: false,
  ...more,
});
const scheme = {
  attributes: [
    attribute("Assertion", ["present", "negated"], { applies_to: ["ADR"], default: "present" }),
    attribute("Sure", [], { applies_to: ["Stop"] }),
  ],
  relations: [
    relation("Caused by", ["ADR"], ["Drug"], { target_fields: ["Suspect"] }),
    relation("After", ["ADR"], ["ADR"]),
    relation("Same", ["ADR"], ["ADR"], { is_equivalence: true }),
  ],
  events: [
    {
      label: "Stop",
      roles: [role("Theme", ["Drug"]), role("Cause", ["ADR", "<EVENT>"], { is_repeated: true })],
    },
  ],
  document_fields: [{ name: "Suspect", values: [], is_required: false, column: "drug" }],
};
const document = {
  text,
  next_number: 6,
  filled_fields: { Suspect: "atorvastatin" },
  mentions: Object.entries(marked).map(([words, label], n) => ({
    id: `T${n + 1}`,
    label,
    fragments: [at(words)],
    flag: "",
  })),
  suggestions: [{ label: "ADR", fragments: [at("nausea")], alternatives: [] }],
};
const start = sample(document, scheme);
const nausea = itemsOf(start).at(-1).key;

const from = (state, ...steps) => steps.reduce((last, command) => command(last), state);
const after = (...steps) => from(start, ...steps);
const words = (state, id) => inWords(state.text, itemAt(state, id).fragments);
const links = (state) =>
  linksIn(state.work).map(
    (x) => `${words(state, x.from)} ${x.name} ${x.field || words(state, x.to)}`,
  );
const offered = (state) =>
  choicesOf(state).choices.map(({ about }) => about.title ?? about.target.key ?? about.target);

test("the type is implied where only one fits, whichever way the drag goes", () => {
  expect(links(after(linkTo("T2", "T1")))).toEqual(["cramps Caused by Lipitor"]);
  expect(links(after(linkTo("T1", "T2")))).toEqual(["cramps Caused by Lipitor"]);
  expect([mayLink(start, "T1", "T5"), after(linkTo("T1", "T5"))]).toEqual([false, start]);
});

test("one key chooses among several types", () => {
  const asked = after(linkTo("T2", "T3"));
  expect([links(asked), offered(asked)]).toEqual([[], ["After", "Same"]]);
  expect(links(choose("2")(asked))).toEqual(["cramps Same rash"]);
  expect(dismiss(asked).linking).toBeNull();
});

test("only allowed targets are offered, the nearest and the usual first", () => {
  const drugs = (state) => offered(state).filter((x) => ["T1", "T5", "field:Suspect"].includes(x));
  expect(offered(after(focusOn("T3"), startLinking))).not.toContain("T4");
  expect(drugs(after(focusOn(nausea), startLinking))).toEqual(["T5", "T1", "field:Suspect"]);
  expect(drugs(after(linkTo("T2", "T1"), focusOn("T3"), startLinking))[0]).toBe("T1");
});

test("a tag names its target, and one without stands out", () => {
  const state = after(linkTo("T2", "T1"), linkTo("T3", "field:Suspect"));
  const said = (now) =>
    itemsOf(now)
      .filter((x) => x.label === "ADR")
      .map((x) => [x.targets, x.isUnlinked]);
  expect(said(state)).toEqual([
    ["→ Lipitor", false],
    ["→ atorvastatin", false],
    ["", true],
  ]);
  expect(said(setField("Suspect", "Crestor")(state))[1][0]).toBe("→ Crestor");
});

test("one action links every unlinked reaction, and one undo takes it back", () => {
  const one = after(linkTo("T2", "T5"));
  const all = from(one, focusOn("T1"), linkTheRest());
  expect(links(all)).toEqual([
    "cramps Caused by Zocor",
    "rash Caused by Lipitor",
    "nausea Caused by Lipitor",
  ]);
  expect(undo(all).work).toBe(one.work);
});

test("several mentions are linked, joined, given a value or removed at once", () => {
  const three = after(focusOn("T2"), selectAlike);
  expect(links(linkTo("T3", "T1")(three))).toHaveLength(3);
  expect(links(from(three, startLinking, choose("1")))).toEqual([
    "cramps Same rash",
    "rash Same nausea",
  ]);
  expect(itemsOf(toggleNegation(three)).filter((x) => x.isNegated)).toHaveLength(3);
  const removed = after(focusOn("T2"), toggleSelected("T3"), onSelected(reject));
  expect([removed.work.mentions.length, undo(removed).work]).toEqual([3, start.work]);
});

test("two equivalences that are joined become one, and none has a single member", () => {
  const same = (one, other) => (state) => choose("2")(linkTo(one, other)(state));
  const state = after(draw(at("leg pain")), same("T2", "T3"), same("T6", nausea), same("T3", "T6"));
  expect(links(state)).toEqual(["cramps Same rash", "rash Same nausea", "nausea Same leg pain"]);
  const left = after(same("T2", "T3"), leaveEquivalence("T2", "Same"));
  expect([...left.work.details.values()]).toEqual([]);
});

test("a new mention has the default, and a value's key goes back to it", () => {
  const values = (state) => itemAt(state, state.focus).details.map(({ value }) => value);
  const drawn = after(draw(at("leg pain")));
  const negated = toggleValue("Assertion", "negated")(drawn);
  expect([drawn, negated, toggleNegation(negated), relabel("Drug")(drawn)].map(values)).toEqual([
    ["present"],
    ["negated"],
    ["present"],
    [],
  ]);
  expect(itemAt(acceptDocument(start), "T6").details).toHaveLength(1);
});

test("a role that is not repeated has one argument, and each event has its own", () => {
  expect(links(after(linkTo("T4", "T1"), linkTo("T4", "T5")))).toEqual(["Stopped Theme Zocor"]);
  expect(links(after(linkTo("T4", "T2"), linkTo("T4", "T3")))).toHaveLength(2);
  const asked = after(linkTo("T4", "T1"), addEvent, linkTo("T4", "T5"));
  expect(offered(asked)).toEqual(["Theme of event 1", "Theme of event 2"]);
  expect(links(choose("2")(asked))).toEqual(["Stopped Theme Lipitor", "Stopped Theme Zocor"]);
});

test("when the first event goes, the second keeps what was said of it and gains nothing", () => {
  const two = after(linkTo("T4", "T1"), addEvent, linkTo("T4", "T5"), choose("2"));
  const [first, second] = eventsOf(two, "T4");
  const without = (which) => from(two, toggleValue("Sure", "", which), removeEvent("T4", first));
  expect(links(without(second))).toEqual(["Stopped Theme Zocor"]);
  expect([second, undefined].map((x) => itemAt(without(x), "T4").attributes)).toEqual(["Sure", ""]);
});

test("every part of a split keeps the links", () => {
  const state = after(draw(at("hip and leg pain")), linkTo("T6", "T5"), split);
  expect(links(state)).toEqual(["hip … pain Caused by Zocor", "leg pain Caused by Zocor"]);
  expect(links(merge(state))).toEqual(["hip and leg pain Caused by Zocor"]);
});

test("what is required is asked for, unless the document has nothing to fill it with", () => {
  const strict = {
    attributes: [attribute("Sure", ["yes"], { applies_to: ["Stop"], is_required: true })],
    relations: [
      relation("Of", ["Drug"], ["ADR"], { is_required: true }),
      relation("At", ["ADR"], ["Site"], { is_required: true }),
    ],
    events: [{ label: "Stop", roles: [role("Theme", ["Drug"], { is_required: true })] }],
    document_fields: ["Suspect", "Serious"].map((name) => ({
      name,
      values: [],
      is_required: true,
    })),
  };
  const lacking = (state) => [lackingIn(state).fields, lackingIn(state).items.map((x) => x.lacks)];
  const state = sample(document, strict);
  expect(lacking(state)).toEqual([["Serious"], ["Of", "Sure, Theme", "Of"]]);
  const steps = [setField("Serious", "no"), linkTo("T1", "T2"), linkTo("T4", "T1")];
  expect(lacking(from(state, ...steps))).toEqual([[], ["Sure", "Of"]]);
});

test("a link or a role is not required of a mention that is its own only target", () => {
  const strict = {
    relations: [relation("Before", ["ADR"], ["ADR"], { is_required: true })],
    events: [{ label: "ADR", roles: [role("Theme", ["<ANY>"], { is_required: true })] }],
  };
  const lacking = (...mentions) =>
    lackingIn(sample({ text, mentions }, strict)).items.map((x) => x.lacks);
  const [, cramps, rash] = document.mentions;
  expect(lacking(cramps)).toEqual([]);
  expect(lacking(cramps, rash)).toEqual(["Before, Theme", "Before, Theme"]);
});

const kindsIn = ({ work }) => [...work.details.values()].map(({ kind }) => kind);

test("a new label takes away the links that the scheme forbids it, says so, and is undone whole", () => {
  const linked = after(linkTo("T2", "T1"), linkTo("T4", "T1"), focusOn("T1"));
  const state = relabel("Symptom")(linked);
  expect([kindsIn(state), lostByRelabelling(state)]).toEqual([["event"], ["Caused by", "Theme"]]);
  expect(undo(state).work).toBe(linked.work);
});

test("a trigger that becomes an entity loses its events, and the attributes of events", () => {
  const steps = [linkTo("T4", "T1"), focusOn("T4"), addEvent, toggleValue("Sure", "")];
  const state = after(...steps, relabel("Drug"));
  expect([kindsIn(state), lostByRelabelling(state)]).toEqual([[], ["Theme", "Sure"]]);
});

test("a new label keeps what still fits, and what a file brought against the scheme", () => {
  const odd = { kind: "relation", mention: "T1", name: "After", other: "T3", value: "" };
  const loaded = sample({ ...document, details: [odd] }, scheme);
  const state = from(loaded, linkTo("T4", "T3"), focusOn("T3"), relabel("Stop"));
  expect(kindsIn(state)).toEqual(["relation", "event", "argument"]);
});

test("a word's key is a click, and a second key makes it a drag", () => {
  const press = (word) => (state) =>
    pressWord(keyedWords(state).find((x) => x.word[0] === at(word)[0]).key)(state);
  expect(after(showWordKeys(0), press("rash")).focus).toBe("T3");
  const drawn = after(showWordKeys(0), press("pain"), press("leg"));
  expect(words(drawn, drawn.focus)).toBe("leg pain");
});

test("every step can be undone and redone, and names only events that are there", () => {
  const id = fc.constantFrom("T1", "T2", "T3", "T4", "T5", nausea);
  const dropEvent = (n) => (state) => removeEvent("T4", eventsOf(state, "T4")[n] ?? "none")(state);
  const command = fc.oneof(
    fc.tuple(id, id).map(([one, other]) => linkTo(one, other)),
    id.map(focusOn),
    id.map(toggleSelected),
    fc.constantFrom("1", "2", "3").map(choose),
    fc.constantFrom(
      startLinking,
      linkTheRest(),
      addEvent,
      dropEvent(0),
      dropEvent(1),
      toggleNegation,
    ),
    fc.constantFrom(onSelected(reject), merge, split, step(1), relabel("Stop"), selectAlike),
  );
  fc.assert(
    fc.property(fc.array(command, { maxLength: 25, size: "max" }), (steps) => {
      const end = after(...steps);
      const strays = [...end.work.details.values()].filter(
        (x) =>
          (x.event && !eventsOf(end, x.mention).includes(x.event)) ||
          (x.other_event && eventsOf(end, x.other).indexOf(x.other_event) < 1),
      );
      expect(strays).toEqual([]);
      const back = from(end, ...end.past.map(() => undo));
      expect(back.work).toBe(start.work);
      expect(from(back, ...end.past.map(() => redo)).work).toBe(end.work);
    }),
    { seed: 16, numRuns: 400 },
  );
});
