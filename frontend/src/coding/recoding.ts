/** Giving many mentions a code, and undoing that. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, type Schema } from "../api/client";
import { randomId } from "../api/ids";
import { useRefresh } from "../api/queries";
import { untilDone, useBulkChanges } from "../bulk/changes";

export type Wanted = Omit<Schema["RecodingRequest"], "id"> & { bindingId: number };
type Taking = Omit<Schema["TakingRequest"], "id"> & { bindingId: number };

export function useRecoding(project_id: number) {
  const { past, undo } = useBulkChanges(project_id, "recodings");
  const recode = useMutation({
    mutationFn: async ({ bindingId, ...wanted }: Wanted | Taking) => {
      const id = randomId();
      const params = { path: { project_id, binding_id: bindingId } };
      await untilDone(() =>
        answer(
          "phrases" in wanted
            ? client.POST("/api/v1/projects/{project_id}/bindings/{binding_id}/proposals/", {
                params,
                body: { id, ...wanted },
              })
            : client.POST("/api/v1/projects/{project_id}/bindings/{binding_id}/recodings/", {
                params,
                body: { id, ...wanted },
              }),
        ),
      );
      return id;
    },
    onSettled: useRefresh(project_id),
  });
  const hasUndone = undo.submittedAt > recode.submittedAt;
  return {
    recode: recode.mutate,
    last: past?.[0],
    undo: undo.mutate,
    isBusy: recode.isPending || undo.isPending,
    error: (hasUndone ? undo : recode).error,
    /** The id of the change that was made or undone last. */
    latest: hasUndone ? undo.variables : recode.data,
  };
}
