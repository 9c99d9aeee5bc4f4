/** Unsaved guidelines in the browser's storage, one entry each, so that no tab overwrites another's. */
import { OWNER } from "../api/client";

export interface Draft {
  id: string;
  typed: string;
  /** The saved guideline that it was typed over. */
  over: string;
}

/** Where storage is full or forbidden, a draft lasts as long as its field. */
export function guidelineStorage(projectId: number) {
  const prefix = `suture.guideline.${OWNER}.${projectId}.`;
  return {
    /** A draft that differs from `saved`. Those that don't have arrived, and are dropped. */
    recall: (saved: string) =>
      attempt(() => {
        for (const [key, json] of Object.entries<string>({ ...localStorage })) {
          if (!key.startsWith(prefix)) continue;
          const draft = JSON.parse(json) as Draft;
          if (draft.typed.trim() !== saved) return draft;
          localStorage.removeItem(key);
        }
        return null;
      }),
    keep: (draft: Draft) =>
      attempt(() => localStorage.setItem(prefix + draft.id, JSON.stringify(draft))),
    drop: (draft: Draft) => attempt(() => localStorage.removeItem(prefix + draft.id)),
  };
}

function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}
