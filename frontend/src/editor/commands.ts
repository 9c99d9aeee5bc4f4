/** What a person can do. Each command maps one state to the next, and touches nothing else. */
import { type Fragment, nudged, overlap, tidy, toggled } from "./fragments";
import {
  type Decision,
  focused,
  type Item,
  itemsOf,
  type Mention,
  type Reading,
  signature,
  type Span,
  type State,
  type Work,
} from "./state";

export type Command = (state: State) => State;

/** A command that changes work: it can be undone, and does nothing to a finished document. */
export function edit(change: Command): Command {
  return (state) => (state.work.status === "open" ? remembered(state, change(state)) : state);
}

function remembered(before: State, after: State): State {
  if (after.work === before.work) return after;
  const past = [...before.past, { work: before.work, focus: before.focus }];
  return { ...after, extending: false, past, future: [] };
}

function withWork(state: State, changes: Partial<Work>): State {
  return { ...state, work: { ...state.work, ...changes } };
}

function decided(state: State, span: Span, verdict: Decision["verdict"], inBulk = false): State {
  if (!tidy(state.text, span.fragments).length) return state;
  const decision = { label: span.label, fragments: span.fragments, verdict, inBulk };
  const decisions = new Map(state.work.decisions).set(signature(state.text, span), decision);
  return withWork(state, { decisions });
}

function twinOf(state: State, span: Span): Item | undefined {
  const wanted = signature(state.text, span);
  return itemsOf(state).find((item) => signature(state.text, item) === wanted);
}

function appended(state: State, { label, fragments }: Span): State {
  const mention = { id: `T${state.nextNumber}`, label, fragments, flag: "" };
  const next = withWork(state, { mentions: [...state.work.mentions, mention] });
  return { ...next, nextNumber: state.nextNumber + 1, focus: mention.id };
}

/** Never a second mention of the same span and label. */
function added(state: State, span: Span): State {
  const twin = twinOf(state, span);
  if (twin?.mention) return { ...state, focus: twin.key };
  return appended(twin ? decided(state, twin, "accepted") : state, span);
}

function replaced(state: State, old: Mention, ...fresh: Mention[]): State {
  return withWork(state, { mentions: state.work.mentions.flatMap((m) => (m === old ? fresh : m)) });
}

function changed(state: State, item: Item, changes: Partial<Span>): State {
  const span = { label: item.label, fragments: item.fragments, ...changes };
  if (signature(state.text, span) === signature(state.text, item)) return state;
  const next = decided(state, item, "changed");
  if (!item.mention) return added(next, span);
  const twin = twinOf(next, span);
  if (twin?.mention) return { ...state, focus: twin.key };
  // A flag is about the offsets, so another label doesn't settle it.
  const mention = { ...item.mention, ...span, flag: changes.fragments ? "" : item.mention.flag };
  return replaced(twin ? decided(next, twin, "accepted") : next, item.mention, mention);
}

/** The fresh mentions are annotations. They take over old ones' ids, and so their links. */
export function exchanged(state: State, { old, fresh }: Reading): State {
  const stays = new Set(fresh.map((span) => signature(state.text, span)));
  const heirs = fresh.filter((span) => !twinOf(state, span)?.mention);
  let next = state;
  for (const item of old.filter((span) => !stays.has(signature(state.text, span)))) {
    const heir = item.mention && heirs.shift();
    if (heir) next = changed(next, item, heir);
    else next = decided(item.mention ? replaced(next, item.mention) : next, item, "changed");
  }
  next = fresh.reduce(added, next);
  return { ...next, focus: (fresh[0] && twinOf(next, fresh[0])?.key) ?? null };
}

/** Focus the first suggestion after the item that `before` had in focus, or else `otherwise`. */
function movedOn(before: State, after: State, otherwise: string | null): State {
  const items = itemsOf(before);
  const at = items.findIndex((item) => item.key === before.focus);
  const next = [...items.slice(at + 1), ...items.slice(0, at)].find((item) => !item.mention);
  return { ...after, focus: next?.key ?? otherwise };
}

/** On a flagged annotation, accepting says that its offsets are right. */
export const accept = edit((state) => {
  const item = focused(state);
  if (!item) return state;
  const { mention } = item;
  let next = state;
  if (!mention) next = added(state, item);
  else if (mention.flag) next = replaced(state, mention, { ...mention, flag: "" });
  return movedOn(state, next, next.focus);
});

/** A removed annotation counts as rejected too, so that no model suggests it again. */
export const reject = edit((state) => {
  const item = focused(state);
  if (!item) return state;
  const next = decided(state, item, "rejected");
  return movedOn(state, item.mention ? replaced(next, item.mention) : next, null);
});

/** A drag over the focused suggestion corrects it. Any other makes a new mention. */
export const draw = (piece: Fragment) =>
  edit((state) => {
    const [fragments, item] = [tidy(state.text, [piece]), focused(state)];
    if (item && !item.mention && overlap(item.fragments, fragments)) {
      return exchanged(state, { old: [item], fresh: [{ label: item.label, fragments }] });
    }
    return state.label && fragments.length
      ? added(state, { label: state.label, fragments })
      : state;
  });

export const nudge = (edge: "start" | "end", by: 1 | -1) =>
  edit((state) => {
    const item = focused(state);
    const fragments = item ? nudged(state.text, item.fragments, edge, by) : [];
    return item && fragments.length ? changed(state, item, { fragments }) : state;
  });

export const toggleFragment = (piece: Fragment) =>
  edit((state) => {
    const item = focused(state);
    if (!item) return state;
    const fragments = toggled(state.text, item.fragments, piece);
    return fragments.length ? changed(state, item, { fragments }) : state;
  });

export const chooseLabel =
  (label: string): Command =>
  (state) => ({ ...state, label });

export const relabel = (label: string) =>
  edit((state) => {
    const item = focused(state);
    const next = { ...state, label };
    if (!item) return next;
    return !item.mention && item.label === label
      ? added(next, item)
      : changed(next, item, { label });
  });

/** The suggestions that are still on the page are accepted with it. */
export const acceptDocument = edit((state) => {
  let next = state;
  for (const item of itemsOf(state)) {
    if (!item.mention) next = appended(decided(next, item, "accepted", true), item);
  }
  return { ...withWork(next, { status: "accepted" }), focus: null };
});

export const skipDocument = edit((state) => withWork(state, { status: "skipped" }));

export const reopen: Command = (state) =>
  state.work.status === "open" ? state : remembered(state, withWork(state, { status: "open" }));

export const undo: Command = (state) => {
  const { work, focus, past, future } = state;
  const moment = past.at(-1);
  if (!moment) return state;
  return { ...state, ...moment, past: past.slice(0, -1), future: [...future, { work, focus }] };
};

export const redo: Command = (state) => {
  const { work, focus, past, future } = state;
  const moment = future.at(-1);
  if (!moment) return state;
  return { ...state, ...moment, past: [...past, { work, focus }], future: future.slice(0, -1) };
};
