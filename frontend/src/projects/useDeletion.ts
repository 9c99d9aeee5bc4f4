/** A deletion that first says what would go, and goes ahead only while that still holds. */
import { useQuery } from "@tanstack/react-query";
import { useRefresh } from "../api/queries";
import { untilDone } from "../bulk/changes";

export function useDeletion<T extends { is_done: boolean }>(
  projectId: number,
  queryKey: unknown[],
  send: (preview: boolean) => Promise<T>,
) {
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: () => send(true),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const refresh = useRefresh(projectId);
  const remove = async () => {
    // A colleague may have gone on working while the question was open.
    const now = await refetch({ throwOnError: true });
    if (JSON.stringify(now.data) !== JSON.stringify(data)) {
      throw new Error("Nothing was deleted, since this has changed meanwhile. Read it again.");
    }
    await untilDone(() => send(false));
  };
  return { data, error, act: () => remove().finally(refresh) };
}
