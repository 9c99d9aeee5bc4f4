/** Unsent edits in the browser's storage, one entry each, so that tabs can't overwrite each other's. */
import type { Edit, Shelf } from "./outbox";

export function browserShelf(owner: string): Shelf {
  const prefix = `suture.edit.${owner}.`;
  let last = 0;
  return {
    all: () =>
      attempt([], () => {
        const kept = Object.entries<string>({ ...localStorage })
          .filter(([key]) => key.startsWith(prefix))
          .flatMap(([, json]) => attempt([], () => [JSON.parse(json) as Edit & { at: number }]))
          .sort((a, b) => a.at - b.at);
        last = Math.max(last, kept.at(-1)?.at ?? 0);
        return kept;
      }),
    keep: (edit) =>
      attempt(false, () => {
        last = Math.max(last + 1, Date.now()); // the clock may be put back
        localStorage.setItem(prefix + edit.id, JSON.stringify({ ...edit, at: last }));
        return true;
      }),
    drop: (edit) => attempt(undefined, () => localStorage.removeItem(prefix + edit.id)),
    watch: (onChange) => {
      addEventListener("storage", ({ key }) => key?.startsWith(prefix) && onChange());
      // A page that the browser had put to sleep has missed those.
      for (const kind of ["focus", "pageshow"]) addEventListener(kind, onChange);
    },
  };
}

/** Storage may be full or forbidden. */
function attempt<T>(otherwise: T, action: () => T): T {
  try {
    return action();
  } catch {
    return otherwise;
  }
}
