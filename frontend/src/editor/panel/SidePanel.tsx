/** Takes the place of the list of mentions, and the keyboard, while the text stays in view. */
import { type ReactNode, useEffect, useEffectEvent, useId, useLayoutEffect, useRef } from "react";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

export function SidePanel({ title, onClose, children }: Props) {
  const panel = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const focusFirst = () =>
    panel.current?.querySelector<HTMLElement>("[data-first]")?.focus({ preventScroll: true });
  useLayoutEffect(focusFirst, []);
  const close = () => {
    // A field saves when it loses the focus.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    onClose();
  };
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (document.querySelector("dialog:modal")) return;
    if (event.key === "Escape") {
      event.stopPropagation(); // the editor would give up its focus too
      close();
    } else if (document.activeElement === document.body) focusFirst();
  });
  useEffect(() => {
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  }, []);
  return (
    <dialog open ref={panel} className="side stack tight" aria-labelledby={heading}>
      <div className="spread">
        <h2 id={heading}>{title}</h2>
        <button className="small" onClick={close}>
          Close <kbd>Esc</kbd>
        </button>
      </div>
      {children}
    </dialog>
  );
}
