/** The guideline as it is typed. A draft stays in the browser until the server has taken it. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { answer, ApiError, client, inProject, type Schema } from "../api/client";
import { randomId } from "../api/ids";
import { useRefresh } from "../api/queries";
import { useOnLeaving } from "../shell/useOnLeaving";
import { type Draft, guidelineStorage } from "./guidelineStorage";

// A browser sends a request that outlives its page only up to 64 kB.
const KEEPALIVE_BYTES = 60_000;

function send(projectId: number, { typed, over }: Draft) {
  const body = { guideline: typed, previous_guideline: over };
  const keepalive = new Blob([JSON.stringify(body)]).size < KEEPALIVE_BYTES;
  return answer(
    client.PATCH("/api/v1/projects/{project_id}/", { ...inProject(projectId), body, keepalive }),
  );
}

const isConflict = (error: unknown) => error instanceof ApiError && error.status === 409;

export function useGuideline({ id: projectId, guideline: saved }: Schema["Project"]) {
  const storage = guidelineStorage(projectId);
  const [draft, setDraft] = useState(() => storage.recall(saved));
  const latest = useRef(draft); // for a save that ends after more was typed, or the page was left
  const change = (next: Draft | null) => {
    if (next) storage.keep(next);
    else if (latest.current) storage.drop(latest.current);
    latest.current = next;
    setDraft(next);
  };

  const refresh = useRefresh(projectId);
  const saving = useMutation({
    mutationFn: async () => {
      const sent = latest.current;
      if (!sent || sent.typed.trim() === sent.over) return change(null);
      const { guideline } = await send(projectId, sent);
      await refresh();
      const now = latest.current;
      change(now && now.typed !== sent.typed ? { ...now, over: guideline } : null);
    },
    onError: (error) => (isConflict(error) ? refresh() : undefined),
    scope: { id: "guideline" }, // one after another
  });

  const text = draft?.typed ?? saved;
  const isSaved = text.trim() === saved;
  const hasConflict = !isSaved && draft?.over !== saved && !saving.isPending;
  const save = () => {
    if (!latest.current) return;
    storage.keep(latest.current); // another tab may have taken it up, and dropped it
    if (!hasConflict) saving.mutate();
  };
  useOnLeaving(save);
  const saveLatest = useEffectEvent(save);
  useEffect(() => {
    const retry = () => saveLatest();
    retry();
    addEventListener("online", retry);
    return () => removeEventListener("online", retry);
  }, []);

  return {
    text,
    isSaved,
    /** The saved guideline is no longer the one that the draft was typed over. */
    hasConflict,
    error: isSaved || isConflict(saving.error) ? null : saving.error,
    type: (typed: string) => {
      const { id = randomId(), over = saved } = latest.current ?? {};
      change({ id, typed, over: isSaved && !saving.isPending ? saved : over });
    },
    save,
    overwrite: () => {
      change(draft && { ...draft, over: saved });
      saving.mutate();
    },
    discard: () => change(null),
  };
}
