/** Settings that are saved as they are chosen. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useRefresh } from "../api/queries";

/** `shown` has the changes that are on their way. Those are sent one after another. */
export function useChanges<Saved extends object, Change extends object>(
  projectId: number,
  saved: Saved,
  send: (change: Change) => Promise<unknown>,
) {
  const [pending, setPending] = useState({});
  const saving = useMutation({
    mutationFn: send,
    scope: { id: `scheme ${projectId}` },
    onSuccess: useRefresh(projectId),
  });
  const change = (changes: Change) => {
    setPending((earlier) => ({ ...earlier, ...changes }));
    saving.mutate(changes, { onSettled: () => setPending({}) });
  };
  const shown: Saved = { ...saved, ...pending };
  return { shown, change, error: saving.error };
}
