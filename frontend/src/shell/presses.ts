/**
 * One press does one thing. A button or Enter often changes the page, so the second half of a
 * double click, or a key that is still held, would act on something that nobody has seen.
 */
const DOUBLE_CLICK_MS = 300;
const DOUBLE_ENTER_MS = 250;
const SAME_PLACE = 10; // pixels
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];

interface Press {
  /** When the person made it, which on a busy page is well before it is handled. */
  at: number;
  isEnter: boolean;
  /** It is an Enter right after an Enter. */
  isDouble: boolean;
}

let last: Press = { at: 0, isEnter: false, isDouble: false };

/** The latest key or mouse button that went down. */
export const lastPress = () => last;

export const closest = ({ target }: Event, selector: string) =>
  target instanceof Element ? target.closest(selector) : null;

/** For the whole page. A button with `data-repeats` takes every click, as Undo does. */
export function ignoreRepeatedPresses() {
  let first: { event: MouseEvent; control: Element } | null = null;
  let isIgnored = false;

  const onKeyDown = (event: KeyboardEvent) => {
    if (MODIFIERS.includes(event.key)) return;
    const [at, isEnter] = [event.timeStamp, event.key === "Enter"];
    last = { at, isEnter, isDouble: isEnter && last.isEnter && at - last.at < DOUBLE_ENTER_MS };
    first = null;
    if (isEnter && event.repeat && !closest(event, "textarea, [data-repeats]")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  const onMouseDown = (event: MouseEvent) => {
    last = { at: event.timeStamp, isEnter: false, isDouble: false };
    const control = closest(event, "button, a");
    const isWanted = control === first?.control && control.hasAttribute("data-repeats");
    isIgnored = first !== null && !isWanted && isSecondClick(first.event, event);
    if (!isIgnored) first = control && { event, control };
  };
  const swallow = (event: MouseEvent) => {
    if (!isIgnored || !event.detail) return; // a click by key has no count
    event.preventDefault();
    event.stopPropagation();
  };

  addEventListener("keydown", onKeyDown, true);
  addEventListener("mousedown", onMouseDown, true);
  for (const kind of ["mousedown", "mouseup", "click", "dblclick"] as const)
    addEventListener(kind, swallow, true);
}

/** The system doesn't count two clicks if the hand slips. Where clicks annotate, those count too. */
function isSecondClick(first: MouseEvent, event: MouseEvent): boolean {
  const distance = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
  const isClose = distance < SAME_PLACE && event.timeStamp - first.timeStamp < DOUBLE_CLICK_MS;
  return event.detail === 2 || (isClose && (event.detail > 2 || !!closest(event, ".editor")));
}
