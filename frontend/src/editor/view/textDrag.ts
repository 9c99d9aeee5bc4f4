/** A click or a drag on the words, or on an edge of the focused mention. */
import { shareHead, takePiece } from "../alternatives";
import { type Command, reshape, toggleFragment } from "../commands";
import { focusAt } from "../focus";
import { type Edge, type Fragment, snapped, withEdgeMoved } from "../fragments";
import { focused } from "../items";
import type { State } from "../state";
import { offsetAt } from "./offsets";
import { type Follower, middleOf, type Point, rowAt } from "./pointer";

/** What a drag would do if it were released now. */
export interface Preview {
  fragments: readonly Fragment[];
  label: string;
  /** For what is not simply a new mention. */
  verb: string;
  at: Point;
}

interface Outcome extends Partial<Pick<Preview, "fragments" | "verb">> {
  command: Command;
}

interface Press {
  /** The offset that was pressed. */
  from: number;
  /** The word there, if it was a double click. */
  word: Fragment | null;
  handle: { edge: Edge; from: number } | null;
}

function outcomeOf(state: State, press: Press, to: number, event: MouseEvent): Outcome | null {
  const { from, word, handle } = press;
  const ends = [from, to, ...(word ?? [])];
  const selected: Fragment = [Math.min(...ends), Math.max(...ends)];
  const isClick = selected[0] === selected[1];
  if (state.work.status !== "open") return isClick ? { command: focusAt(from) } : null;

  const fragments = [event.altKey ? selected : snapped(state.text, selected)] as const;
  const shares = event.ctrlKey || event.metaKey;
  if (state.focus && (event.shiftKey || shares || state.armed)) {
    if (word) return null; // its first click has done it
    if (shares || (!event.shiftKey && state.armed === "head"))
      return { command: shareHead(fragments[0]), fragments, verb: "Share head" };
    return { command: toggleFragment(fragments[0]), fragments, verb: "Add or take out" };
  }
  if (isClick) return { command: focusAt(from) };
  const own = focused(state)?.fragments ?? [];
  const moved = handle && withEdgeMoved(state.text, own, { ...handle, to, isExact: event.altKey });
  if (moved) return { command: reshape(moved), fragments: moved, verb: "Move edge" };
  // An edge that is dragged past its fragment's other end was the start of a new mention.
  return { command: takePiece(fragments[0]), fragments };
}

interface Surroundings {
  view: HTMLElement;
  state: () => State;
  /** Runs a command, and keeps the words at that height where they are. */
  run: (command: Command, height: number) => void;
  show: (preview: Preview | null) => void;
}

export function textDrag(down: MouseEvent, { view, state, run, show }: Surroundings) {
  const grip = (down.target as Element).closest<HTMLElement>(".handle");
  const origin =
    grip?.parentElement?.querySelector<HTMLElement>(".words") ?? rowAt(view, down.clientY);
  if (!origin || down.detail > 2) return null;
  const pressed = offsetAt(origin, down.clientX);
  const word = down.detail === 2 ? pressed.word : null;
  const handle =
    grip && !word ? { edge: grip.dataset.edge as Edge, from: Number(grip.dataset.offset) } : null;
  const press = { from: pressed.offset, word, handle };

  const reached = (event: MouseEvent) => {
    const row = rowAt(view, event.clientY, origin) ?? origin;
    return { row, outcome: outcomeOf(state(), press, offsetAt(row, event.clientX).offset, event) };
  };
  let [tried, label] = ["", ""];
  return {
    onMove(event) {
      const { command, fragments, verb = "" } = reached(event).outcome ?? {};
      if (!command || !fragments?.some(([start, end]) => start < end)) return show(null);
      // Commands are pure, so trying one tells which label it would give.
      if (tried !== `${verb} ${fragments.join()}`) label = focused(command(state()))?.label ?? "";
      tried = `${verb} ${fragments.join()}`;
      show({ fragments, label, verb, at: event });
    },
    onRelease(event) {
      const { row, outcome } = reached(event);
      if (outcome) run(outcome.command, middleOf(row));
    },
    onEnd: () => show(null),
  } satisfies Follower;
}
