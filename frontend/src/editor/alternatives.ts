/**
 * Commands that put another reading in place of the focused mention and those tied to it.
 *
 * Giving the same command again takes the next reading in place of the last, and in the end
 * restores what was there. However many were tried, that is one step to undo.
 */
import { type Command, draw, edit, exchanged, toggleFragment } from "./commands";
import { sharingHead } from "./coordination/heads";
import { readingsOf } from "./coordination/splits";
import { type Fragment, isLineEnd, overlap, tidy } from "./fragments";
import { focused, itemsOf } from "./items";
import {
  extent,
  type Item,
  type Reading,
  signature,
  type Span,
  type State,
  type Trial,
  trialOf,
} from "./state";

const sharesWith = (one: Span, other: Span) => overlap(one.fragments, other.fragments);

function stepping(kind: Trial["kind"], find: (state: State, item: Item) => Reading[]): Command {
  return (state) => {
    const [item, earlier] = [focused(state), trialOf(state)];
    if (!item || state.work.status !== "open") return state;
    const goesOn = earlier?.kind === kind;
    const readings = goesOn ? earlier.readings : find(state, item);
    const index = goesOn ? earlier.index + 1 : 0;
    const base = goesOn ? { ...state, ...state.past.at(-1), past: state.past.slice(0, -1) } : state;
    const reading = readings[index];
    if (!reading) return goesOn ? base : state;
    const next = edit((before) => exchanged(before, reading))(base);
    if (next.work === base.work) return next; // there is no step to take back for the next reading
    return { ...next, trial: { kind, readings, index, work: next.work, focus: next.focus } };
  };
}

/** A reading that would change nothing is not worth a key press. */
function differs({ text }: State, { old, fresh }: Reading): boolean {
  const spelled = (spans: readonly Span[]) => spans.map((span) => signature(text, span)).sort();
  return String(spelled(old)) !== String(spelled(fresh));
}

export function alternativesOf(state: State, item: Item): Reading[] {
  const { text, work } = state;
  const open = itemsOf(state).filter(({ mention }) => !mention);
  const wasRejected = (span: Span) =>
    work.decisions.get(signature(text, span))?.verdict === "rejected";
  return (item.alternatives ?? [])
    .filter((fresh) => !fresh.some(wasRejected))
    .map((fresh) => ({
      old: open.filter((other) => [item, ...fresh].some((span) => sharesWith(span, other))),
      fresh,
    }));
}

export const nextAlternative = stepping("alternative", alternativesOf);

/** The item, and those of its label that make one coordination with it. */
function coordinationOf(state: State, item: Item): Item[] {
  const alike = itemsOf(state).filter(({ label }) => label === item.label);
  const group = new Set(alike.filter(({ key }) => key === item.key));
  for (const member of group) {
    for (const other of alike) if (sharesWith(member, other)) group.add(other);
  }
  // Continuous mentions that overlap are nested, and each is a mention in its own right.
  return [...group].some(({ fragments }) => fragments.length > 1) ? [...group] : [item];
}

const extentOfAll = (spans: readonly Span[]): Fragment =>
  extent({ label: "", fragments: spans.flatMap(({ fragments }) => fragments) });

export function splitsOf(state: State, item: Item): Reading[] {
  const old = coordinationOf(state, item);
  return readingsOf(state.text, extentOfAll(old), state.conventions.get(item.label))
    .map((mentions) => ({
      old,
      fresh: mentions.map((fragments) => ({ label: item.label, fragments })),
    }))
    .filter((reading) => differs(state, reading));
}

export const split = stepping("split", splitsOf);

/** A new mention of `piece` and the focused one's head. `split` then steps through other heads. */
export const shareHead =
  (piece: Fragment): Command =>
  (state) => {
    const isApart = (item: Item) => !overlap(item.fragments, [piece]) && piece[0] < piece[1];
    const readings = (_: State, item: Item): Reading[] => {
      const { label } = item;
      // The new conjunct may have been suggested on its own.
      const isWithin = ({ place }: Item) => piece[0] <= place[0] && place[1] <= piece[1];
      const old = itemsOf(state).filter((x) => !x.mention && x.label === label && isWithin(x));
      const heads = isApart(item)
        ? sharingHead(
            state.text,
            tidy(state.text, item.fragments),
            piece,
            state.conventions.get(label),
          )
        : [];
      return heads.map((fragments) => ({ old, fresh: [{ label, fragments }] }));
    };
    return stepping("split", readings)({ ...state, trial: null });
  };

/** What a drag does now. */
export const takePiece =
  (piece: Fragment): Command =>
  (state) =>
    (state.armed === "head" ? shareHead : state.armed ? toggleFragment : draw)(piece)(state);

/** A second label on the focused mention's words. */
export const alsoLabel = (label: string) =>
  edit((state) => {
    const item = focused(state);
    return item
      ? exchanged(state, { old: [], fresh: [{ label, fragments: item.fragments }] })
      : state;
  });

/** A coordination becomes one mention. A whole mention takes in the next of its label and line. */
export const merge = edit((state) => {
  const item = focused(state);
  if (!item) return state;
  const covering = (old: Item[]): Reading => ({
    old,
    fresh: [{ label: item.label, fragments: tidy(state.text, [extentOfAll(old)]) }],
  });
  const own = covering(coordinationOf(state, item));
  if (differs(state, own)) return exchanged(state, own);
  const end = extent(item)[1];
  const next = itemsOf(state).find((x) => x.label === item.label && extent(x)[0] >= end);
  if (!next || state.text.slice(end, extent(next)[0]).some((c) => isLineEnd(c))) return state;
  return exchanged(state, covering([item, ...coordinationOf(state, next)]));
});
