/** Gives the keyboard to a page that is worked by keys, and takes it back from its buttons. */
import { useEffect, useEffectEvent } from "react";
import { closest } from "../shell/presses";

/** Fields and dialogs keep their keys. Buttons and links keep those that press them. */
function belongsToTarget(event: KeyboardEvent): boolean {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  if (document.querySelector("dialog[open]") || closest(event, "input, textarea")) return true;
  if (closest(event, "select")) return key !== "Escape";
  if (closest(event, "a")) return key === "Enter";
  const isPlain = !shiftKey && !ctrlKey && !metaKey;
  return (key === " " || (key === "Enter" && isPlain)) && closest(event, "button") !== null;
}

function takeBack() {
  const { activeElement } = document;
  if (activeElement instanceof HTMLElement && activeElement.matches("button, a, select"))
    activeElement.blur(); // Tab still goes on from there
}

/** `handle` says whether the key was one of the page's. */
export function useKeyboard(handle: (event: KeyboardEvent) => boolean) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (belongsToTarget(event) || !handle(event)) return;
    event.preventDefault();
    takeBack();
  });
  useEffect(() => {
    // Once pressed, a button must not take the next Space or Enter too, unless those repeat it.
    const onClick = (event: MouseEvent) => {
      const control = closest(event, "dialog") ? null : closest(event, "button, a");
      if (control && (event.detail || !control.hasAttribute("data-repeats"))) takeBack();
    };
    const onMouseDown = (event: MouseEvent) => {
      if (!closest(event, "dialog, select")) takeBack();
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onKey, { signal });
    addEventListener("mousedown", onMouseDown, { signal, capture: true });
    addEventListener("click", onClick, { signal, capture: true });
    return () => listening.abort();
  }, []);
}
