/** Keys for the whole page, unless a field or a dialog has them. */
import { useEffect, useEffectEvent } from "react";
import { closest } from "../shell/presses";

/** `onKey` says whether the key did something. */
export function usePageKeys(onKey: (event: KeyboardEvent) => boolean) {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    if (!event.defaultPrevented && !closest(event, "input, select, dialog") && onKey(event))
      event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => handle(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
