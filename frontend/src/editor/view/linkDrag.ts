/** A drag from a tag to the tag, the words or the document field that it is to be linked to. */
import type { Command } from "../commands";
import { itemsInView } from "../items";
import { linkTo, mayLink } from "../linking";
import type { State } from "../state";
import { offsetAt } from "./offsets";
import type { Follower, Point } from "./pointer";

const SLIP = 6; // pixels that the hand may move in a click

/** The line that follows the pointer. */
export interface Tether {
  from: string;
  to: Point;
  isOnTarget: boolean;
}

interface Surroundings {
  state: () => State;
  run: (command: Command, height: number) => void;
  show: (tether: Tether | null) => void;
  onClick: () => void;
}

export function linkDrag(down: Point, from: string, surroundings: Surroundings): Follower {
  const { state, run, show, onClick } = surroundings;
  // These are marked directly, since fields are not part of the text, and no row need be redrawn.
  let targets: HTMLElement[] | null = null;
  const isAllowed = (key = "") => key !== from && mayLink(state(), from, key);

  const keyAt = ({ clientX, clientY }: Point) => {
    const element = document.elementFromPoint(clientX, clientY);
    const row = element?.closest<HTMLElement>(".words");
    if (!row) return element?.closest<HTMLElement>("[data-key]")?.dataset.key;
    const { offset } = offsetAt(row, clientX);
    const covering = itemsInView(state()).filter(({ fragments }) =>
      fragments.some(([start, end]) => start <= offset && offset <= end),
    );
    const length = ({ place }: (typeof covering)[0]) => place[1] - place[0];
    return covering.sort((a, b) => length(a) - length(b)).find(({ key }) => isAllowed(key))?.key;
  };
  return {
    onMove(event) {
      const distance = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
      if ((!targets && distance < SLIP) || state().work.status !== "open") return;
      targets ??= [...document.querySelectorAll<HTMLElement>("[data-key]")].filter((element) =>
        isAllowed(element.dataset.key),
      );
      const key = keyAt(event);
      for (const { dataset } of targets) {
        const role = dataset.key === key ? "reached" : "allowed";
        if (dataset.target !== role) dataset.target = role;
      }
      show({ from, to: event, isOnTarget: key !== undefined && isAllowed(key) });
    },
    onRelease(event) {
      const key = targets ? keyAt(event) : from;
      if (key === from) onClick();
      else if (key !== undefined && isAllowed(key)) run(linkTo(from, key), event.clientY);
    },
    onEnd() {
      for (const { dataset } of targets ?? []) delete dataset.target;
      show(null);
    },
  };
}
