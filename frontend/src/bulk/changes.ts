/** A person's bulk changes of one kind, and undoing one. The server does some at a time. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject } from "../api/client";
import { useRefresh } from "../api/queries";
import { outbox } from "../editor/saving/delivery";

export type Kind = "labellings" | "recodings" | "changes";

export async function untilDone(step: () => Promise<{ is_done: boolean }>) {
  await outbox.emptied();
  while (!(await step()).is_done);
}

export function useBulkChanges(project_id: number, kind: Kind) {
  const { data: past, error } = useQuery({
    queryKey: [project_id, kind],
    queryFn: () =>
      answer(client.GET(`/api/v1/projects/{project_id}/${kind}/`, inProject(project_id))),
  });
  const undo = useMutation({
    mutationFn: (change_id: string) =>
      untilDone(() =>
        answer(
          client.POST(`/api/v1/projects/{project_id}/${kind}/{change_id}/undo/`, {
            params: { path: { project_id, change_id } },
          }),
        ),
      ),
    onSettled: useRefresh(project_id),
  });
  return { past, undo, error };
}
