/** What a terminology says of one concept. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, type Schema } from "../api/client";

/** With a `branch`, it also learns whether the concept is outside that. No code asks nothing. */
export function useConcept(terminology: Schema["Terminology"], code: string, branch = "") {
  return useQuery({
    queryKey: ["concept", terminology.id, terminology.loaded_at, code, branch],
    queryFn: ({ signal }) =>
      answer(
        client.GET("/api/v1/terminologies/{terminology_id}/concept/", {
          params: {
            path: { terminology_id: terminology.id },
            query: { code, branch: branch || undefined },
          },
          signal,
        }),
      ),
    enabled: code !== "",
    // The last one stays until the next is there, so that the arrow keys don't make it flicker.
    placeholderData: (last) => (code ? last : undefined),
  });
}
