/** Keeps a person from finishing what they can't have seen yet. */
import { useCallback, useLayoutEffect, useRef, useState } from "react";
import { lastPress } from "../shell/presses";

/** Nobody takes in a new page in less. */
export const GLANCE_MS = 400;

/**
 * `workNow` gives a value that changes with each of the person's edits. An edit shows that they
 * have seen the page, and ends the wait. `isUnseen` says that finishing other work led here.
 */
export function useGlance(workNow: () => unknown, isUnseen: boolean) {
  const [atFirst] = useState(() => ({ work: workNow(), waits: isUnseen || lastPress().isEnter }));
  const wait = useRef({ until: 0, work: atFirst.work });
  const [ignoredAt, setIgnoredAt] = useState<unknown>(null);

  /** For when the page has changed by itself. */
  const holdFor = useCallback((ms: number, work: unknown) => {
    wait.current = { until: performance.now() + ms, work };
  }, []);
  useLayoutEffect(() => {
    if (atFirst.waits) holdFor(GLANCE_MS, atFirst.work);
  }, [atFirst, holdFor]);

  /** With `prolongs`, ignoring it starts the wait anew, since the next press counts on its effect. */
  const ifSeen = (act: () => void, { prolongs = false } = {}) => {
    const [{ at, isDouble }, work] = [lastPress(), workNow()];
    const isTooSoon = isDouble || (at < wait.current.until && work === wait.current.work);
    setIgnoredAt(isTooSoon ? work : null);
    if (!isTooSoon) act();
    else if (prolongs) wait.current = { until: Math.max(wait.current.until, at + GLANCE_MS), work };
  };
  return { ifSeen, holdFor, wasTooSoon: ignoredAt === workNow() };
}
