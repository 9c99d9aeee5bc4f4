/** Turns the mouse on the text into commands, and says what a drag that is under way would do. */
import { type MouseEvent, type RefObject, useEffect, useLayoutEffect } from "react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Command } from "../commands";
import { focusOn, toggleSelected } from "../focus";
import { choiceKeys, linkTo } from "../linking";
import type { State } from "../state";
import { linkDrag, type Tether } from "./linkDrag";
import { follow } from "./pointer";
import type { Run } from "./props";
import { type Preview, textDrag } from "./textDrag";
import { keepingStill } from "./viewport";

export function useMouse(text: RefObject<HTMLElement | null>, current: State, runAnyhow: Run) {
  const [preview, setPreview] = useState<Preview | null>(null);
  const [tether, setTether] = useState<Tether | null>(null);
  const latest = useRef(current);
  useLayoutEffect(() => {
    latest.current = current;
  });
  const cancel = useRef(() => {});
  useEffect(() => () => cancel.current(), []);

  const onMouseDown = ({ nativeEvent: event }: MouseEvent) => {
    const view = text.current;
    if (event.button !== 0 || !view) return;
    cancel.current();
    const state = () => latest.current;
    const run = (command: Command, height: number) =>
      keepingStill(view, height, () =>
        flushSync(() =>
          runAnyhow((before) => command(before.cursor ? { ...before, cursor: null } : before)),
        ),
      );
    const key = (event.target as Element).closest<HTMLElement>(".piece")?.dataset.key;
    // In a finished document the browser selects the words, to be copied.
    if (key || current.work.status === "open") {
      event.preventDefault();
      window.getSelection()?.removeAllRanges();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }
    if (!key) {
      const drag = textDrag(event, { view, state, run, show: setPreview });
      if (drag) cancel.current = follow(drag);
      return;
    }
    const { focus, selected } = current;
    if (focus && choiceKeys(current).size) return run(linkTo(focus, key), event.clientY);
    if (event.shiftKey || event.ctrlKey || event.metaKey)
      return run(toggleSelected(key), event.clientY);
    // A selection lasts until it is clear that it isn't being dragged.
    const isInSelection = selected.length > 0 && (key === focus || selected.includes(key));
    const focusIt = () => run(focusOn(key), event.clientY);
    if (!isInSelection) focusIt();
    const onClick = () => isInSelection && focusIt();
    cancel.current = follow(linkDrag(event, key, { state, run, show: setTether, onClick }));
  };
  return { onMouseDown, preview, tether };
}
