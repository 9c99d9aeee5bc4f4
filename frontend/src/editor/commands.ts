/** What a person can do. Each command maps one state to the next, and touches nothing else. */
import { withDefaults } from "./defaults";
import { type Fragment, hasGap, isBlank, nudged, overlap, tidy, toggled } from "./fragments";
import { inherited, likest } from "./inheriting";
import { chosenItems, focused, isUnsettled, itemsOf, twinOf } from "./items";
import { withRejected, withRejectionsMoved, withRemovalsRejected } from "./rejections";
import { withoutMisfits } from "./relabelling";
import {
  codeDetail,
  type Decision,
  type Detail,
  detailKey,
  type Item,
  type Mention,
  type OpenDetail,
  type Reading,
  signature,
  type Span,
  type State,
  type Work,
} from "./state";
import { mostDoubtful, pageOf, withTaken } from "./suggestedDetails";

export type Command = (state: State) => State;

/** A command that changes work: it can be undone, and does nothing to a finished document. */
export function edit(change: Command): Command {
  return (state) => (state.work.status === "open" ? remembered(state, change(state)) : state);
}

function remembered(before: State, after: State): State {
  if (after.work === before.work) return after;
  const past = [...before.past, { work: before.work, focus: before.focus }];
  const fitting = withoutMisfits(before.work, withRemovalsRejected(before.work, after));
  const work = withDefaults(before.work, fitting);
  return { ...after, work, armed: null, linking: null, past, future: [] };
}

export function withWork(state: State, changes: Partial<Work>): State {
  return { ...state, work: { ...state.work, ...changes } };
}

function decided(state: State, span: Span, verdict: Decision["verdict"]): State {
  if (!tidy(state.text, span.fragments).length) return state;
  const decision = { label: span.label, fragments: span.fragments, verdict, inBulk: false };
  const decisions = new Map(state.work.decisions).set(signature(state.text, span), decision);
  return withWork(state, { decisions });
}

function appended(state: State, { label, fragments }: Span): State {
  const mention = { id: `T${state.nextNumber}`, label, fragments, flag: "" };
  const next = withWork(state, { mentions: [...state.work.mentions, mention] });
  const key = signature(state.text, mention); // that it had as a suggestion
  const selected = state.selected.map((x) => (x === key ? mention.id : x));
  return { ...next, nextNumber: state.nextNumber + 1, focus: mention.id, selected };
}

/** Never a second mention of the same span and label. */
export function added(state: State, span: Span): State {
  const twin = twinOf(state, span);
  if (twin?.mention) return { ...state, focus: twin.key };
  const next = appended(twin ? decided(state, twin, "accepted") : state, span);
  return withCodes(
    next,
    twin?.codes?.map((code) => codeDetail(`T${state.nextNumber}`, code)) ?? [],
  );
}

function withCodes(state: State, codes: readonly Detail[]): State {
  if (!codes.length) return state;
  const details = new Map(state.work.details);
  for (const code of codes) details.set(detailKey(code), code);
  return withWork(state, { details });
}

function replaced(state: State, old: Mention, ...fresh: Mention[]): State {
  return withWork(state, { mentions: state.work.mentions.flatMap((m) => (m === old ? fresh : m)) });
}

function changed(state: State, item: Item, changes: Partial<Span>): State {
  const span = { label: item.label, fragments: item.fragments, ...changes };
  if (signature(state.text, span) === signature(state.text, item)) return state;
  const next = withRejectionsMoved(decided(state, item, "changed"), item.fragments, span.fragments);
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
  let heirs = fresh.filter((span) => !twinOf(state, span)?.mention);
  let next = state;
  // The oldest id first: it is the likeliest to have events and codes from a file.
  const byAge = old.toSorted((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }));
  for (const item of byAge.filter((span) => !stays.has(signature(state.text, span)))) {
    const heir = item.mention && likest(item, heirs);
    heirs = heirs.filter((span) => span !== heir);
    if (heir) next = changed(next, item, { label: heir.label, fragments: heir.fragments });
    else next = decided(item.mention ? replaced(next, item.mention) : next, item, "changed");
  }
  next = fresh.reduce(added, next);
  const made = fresh.flatMap((span) => twinOf(next, span)?.mention ?? []);
  const sources = old.flatMap(({ mention }) => mention ?? []);
  const details = inherited(next.work.details, sources, made);
  if (next.work !== state.work) next = withWork(next, { details });
  return { ...next, focus: made[0]?.id ?? null };
}

/** Focus the first suggestion after the item that `before` had in focus, or else `otherwise`. */
function movedOn(before: State, after: State, otherwise: string | null): State {
  const items = itemsOf(before);
  const at = items.findIndex((item) => item.key === before.focus);
  const next = [...items.slice(at + 1), ...items.slice(0, at)].find(isUnsettled);
  return { ...after, focus: next?.key ?? otherwise };
}

/**
 * With its suggested details. A link waits until its other end is accepted too. On a flagged
 * annotation, accepting says that its offsets are right.
 */
export const accept = edit((state) => {
  const item = focused(state);
  if (!item) return state;
  const { mention } = item;
  let next = state;
  if (!mention) next = added(state, item);
  else if (mention.flag) next = replaced(state, mention, { ...mention, flag: "" });
  const own = pageOf(state).open.filter(
    (x) => x.mention === item.key || (!mention && x.other === item.key),
  );
  return movedOn(state, withTaken(next, own), next.focus);
});

/** It accepts its mentions too. */
export const acceptDetail = (detail: OpenDetail) =>
  edit((state) => {
    const { mention, target } = detail.suggested;
    const next = added(target ? added(state, target) : state, mention);
    const item = focused(state);
    return { ...withTaken(next, [detail]), focus: (item && twinOf(next, item)?.key) ?? null };
  });

/** That one, or else the focused item's most doubtful. */
export const rejectDetail = (chosen?: OpenDetail) =>
  edit((state) => {
    const detail = chosen ?? mostDoubtful(focused(state)?.suggested ?? []);
    return detail ? withRejected(state, [detail.suggested]) : state;
  });

/** A removed annotation counts as rejected too, so that no model suggests it again. */
export const reject = edit((state) => {
  const item = focused(state);
  if (!item) return state;
  const next = decided(state, item, "rejected");
  return movedOn(state, item.mention ? replaced(next, item.mention) : next, null);
});

/**
 * A drag corrects the focused suggestion that it touches, and others of its label. Of one with a
 * gap it must take in all, since a coordination's other mentions may well be right.
 */
export const draw = (piece: Fragment, chosen?: string) =>
  edit((state) => {
    const fragments = tidy(state.text, [piece]);
    const touched = itemsOf(state).filter((x) => !x.mention && overlap(x.fragments, fragments));
    const own = touched.find(({ key }) => key === state.focus);
    const label = chosen ?? own?.label ?? state.label;
    if (!label || !fragments.length) return state;
    const isTaken = ({ fragments: its, place }: Item) =>
      !hasGap(state.text, its) || (piece[0] <= place[0] && place[1] <= piece[1]);
    const next = { ...state, label: chosen ?? state.label, selected: [] };
    const fresh = { label, fragments };
    if (twinOf(state, fresh)) return added(next, fresh);
    const old = touched.filter((item) => item === own || (item.label === label && isTaken(item)));
    return exchanged(next, { old, fresh: [fresh] });
  });

/** A command for an item that is not in focus. The focus stays where it is, if it can. */
export const on =
  (key: string, command: Command): Command =>
  (state) => {
    const next = command({ ...state, focus: key });
    const kept = { ...next, focus: state.focus };
    return state.focus !== key && (!state.focus || focused(kept)) ? kept : next;
  };

/** A command for the focused item and each selected one, as one step to undo. */
export const onSelected =
  (command: Command): Command =>
  (state) => {
    if (!state.selected.length) return command(state);
    const keys = chosenItems(state).map(({ key }) => key);
    const each = (last: State, focus: string) => command({ ...last, focus });
    return edit((before) => ({ ...keys.reduce(each, before), selected: [] }))(state);
  };

/** Gives the focused item other fragments. */
export const reshape = (pieces: readonly Fragment[]) =>
  edit((state) => {
    const [item, fragments] = [focused(state), tidy(state.text, pieces)];
    return item && fragments.length ? changed(state, item, { fragments }) : state;
  });

export const nudge = (edge: "start" | "end", by: 1 | -1) =>
  edit((state) => {
    const item = focused(state);
    const fragments = item ? nudged(state.text, item.fragments, edge, by) : [];
    return item && fragments.length ? changed(state, item, { fragments }) : state;
  });

export const nudgeByCharacter =
  (edge: "start" | "end", by: 1 | -1): Command =>
  (state) => {
    const pieces = tidy(state.text, focused(state)?.fragments ?? []);
    const within = (at: number) => Math.min(Math.max(at, 0), state.text.length);
    // A blank at an end would be trimmed again, so it is passed over.
    const past = (at: number): number =>
      isBlank(state.text[by > 0 ? at : at - 1]) ? past(at + by) : within(at + by);
    const moved = pieces.map(([start, end], at): Fragment => [
      edge === "start" && at === 0 ? past(start) : start,
      edge === "end" && at === pieces.length - 1 ? past(end) : end,
    ]);
    return reshape(moved)(state);
  };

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
  const [mentions, decisions] = [[...state.work.mentions], new Map(state.work.decisions)];
  let { nextNumber } = state;
  const coded: Detail[] = [];
  for (const { key, label, fragments, codes = [] } of itemsOf(state).filter((x) => !x.mention)) {
    const id = `T${nextNumber++}`;
    mentions.push({ id, label, fragments, flag: "" });
    coded.push(...codes.map((code) => codeDetail(id, code)));
    decisions.set(key, { label, fragments, verdict: "accepted", inBulk: true });
  }
  const next = withWork(withCodes(state, coded), { mentions, decisions, status: "accepted" });
  return {
    ...withTaken(next, pageOf(state).open),
    nextNumber,
    focus: null,
    cursor: null,
    selected: [],
  };
});

/** Every suggestion that is still on the page, and the details suggested for annotations. */
export const rejectRest = edit((before) => {
  const ofAnnotations = itemsOf(before).flatMap((item) => (item.mention ? item.suggested : []));
  const state = withRejected(
    before,
    ofAnnotations.map(({ suggested }) => suggested),
  );
  const rest = itemsOf(state).filter((item) => !item.mention);
  if (!rest.length) return state;
  const decisions = new Map(state.work.decisions);
  for (const { key, label, fragments } of rest)
    decisions.set(key, { label, fragments, verdict: "rejected", inBulk: true });
  return { ...withWork(state, { decisions }), focus: focused(state)?.mention?.id ?? null };
});

/** The suggestions that are still on the page are rejected. It is one step to undo. */
export const acceptWithoutSuggestions = edit((state) => acceptDocument(rejectRest(state)));

export const skipDocument = (skipReason: string) =>
  edit((state) => withWork(state, { status: "skipped", skipReason }));

export const reopen: Command = (state) =>
  state.work.status === "open"
    ? state
    : remembered(state, withWork(state, { status: "open", skipReason: "" }));

export const undo: Command = (state) => {
  const { work, focus, past, future } = state;
  const moment = past.at(-1);
  if (!moment) return state;
  const back = { ...state, ...moment, selected: [], linking: null };
  return { ...back, past: past.slice(0, -1), future: [...future, { work, focus }] };
};

export const redo: Command = (state) => {
  const { work, focus, past, future } = state;
  const moment = future.at(-1);
  if (!moment) return state;
  const again = { ...state, ...moment, selected: [], linking: null };
  return { ...again, past: [...past, { work, focus }], future: future.slice(0, -1) };
};
