/** Fetches the project's conventions on the document's words. Nothing waits for them. */
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { answer, client } from "../api/client";
import { conventionsOf } from "./coordination/conventions";
import { outbox } from "./saving/delivery";
import type { OpenDocument } from "./saving/openDocument";

export function useConventions(open: OpenDocument, isOpen: boolean) {
  const { projectId, documentId, work } = open.ids;
  const { data } = useQuery({
    queryKey: ["conventions", documentId, work],
    queryFn: async ({ signal }) => {
      await outbox.emptied(); // so that the document that has just been accepted counts
      const path = { project_id: projectId, document_id: documentId };
      return answer(
        client.GET("/api/v1/projects/{project_id}/documents/{document_id}/conventions/", {
          params: { path, query: { work } },
          signal,
        }),
      );
    },
    enabled: isOpen,
    gcTime: 0,
  });
  useEffect(() => {
    if (!data) return;
    const conventions = conventionsOf(data);
    open.arrive((now) =>
      conventions.size || now.conventions.size ? { ...now, conventions } : now,
    );
  }, [data, open]);
}
