/** What a person has typed and not yet sent. It is there again after Back or a reload. */
import { useEffect, useState } from "react";
import { OWNER } from "../api/client";

interface Draft<T> {
  typed: T;
  /** The saved value that it was typed over. */
  over: T;
}

type Store = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/**
 * As `useState`, for a field whose value is `saved` until someone types. The name is unique on its
 * page. The tab keeps the draft until it is set back to `saved`, or `saved` changes in its absence.
 * The third item drops a draft that the server has taken, perhaps in another spelling.
 */
export function useDraft<T>(name: string, saved: T) {
  return useDraftIn(() => sessionStorage, name, saved);
}

const unstored = new Map<string, string>();
const memory: Store = {
  getItem: (key) => unstored.get(key) ?? null,
  setItem: (key, value) => void unstored.set(key, value),
  removeItem: (key) => void unstored.delete(key),
};
addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

/** For a document's text, which never goes to the browser's storage. So a reload asks first. */
export function useUnstoredDraft(name: string) {
  return useDraftIn(() => memory, name, "");
}

function useDraftIn<T>(store: () => Store, name: string, saved: T) {
  const [{ recall, keep }] = useState(() =>
    placeIn<T>(store, `suture.draft.${OWNER}.${location.pathname}.${name}`),
  );
  const [draft, setDraft] = useState(() => {
    const kept = recall();
    return kept && isSame(kept.over, saved) ? kept : null;
  });
  if (draft && isSame(draft.typed, saved)) setDraft(null);
  else if (draft && !isSame(draft.over, saved)) setDraft({ ...draft, over: saved });
  useEffect(() => keep(draft), [keep, draft]);
  const type = (typed: T) => {
    const next = isSame(typed, saved) ? null : { typed, over: saved };
    keep(next); // at once, since the page may be about to go
    setDraft(next);
  };
  const forget = (sent: T) => setDraft((now) => (now && isSame(now.typed, sent) ? null : now));
  return [draft ? draft.typed : saved, type, forget] as const;
}

/** Where storage is full or forbidden, a draft lasts as long as its field. */
function placeIn<T>(store: () => Store, key: string) {
  return {
    recall: () => {
      try {
        return JSON.parse(store().getItem(key) ?? "null") as Draft<T> | null;
      } catch {
        return null;
      }
    },
    keep: (draft: Draft<T> | null) => {
      try {
        if (draft) store().setItem(key, JSON.stringify(draft));
        else store().removeItem(key);
      } catch {
        return;
      }
    },
  };
}
