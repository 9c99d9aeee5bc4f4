/** What a reviewer's choices would do to the links whose targets they don't keep. */
import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { answer, client, inDocument, type Schema } from "../api/client";
import type { Verdicts } from "./verdicts";

const NONE: Schema["Consequences"] = { moved: [], lost: [] };

export function useConsequences(
  projectId: number,
  documentId: number,
  { basis }: Schema["Adjudication"],
  { choices }: Verdicts,
) {
  const queries = useQueryClient();
  const body = { basis, choices: choices.map((sides) => sides && [...sides]) };
  const query = {
    queryKey: ["consequences", documentId, body],
    queryFn: () =>
      choices.some(Boolean)
        ? answer(
            client.POST("/api/v1/projects/{project_id}/documents/{document_id}/consequences/", {
              ...inDocument(projectId, documentId),
              body,
            }),
          )
        : NONE,
    gcTime: 0,
    staleTime: Infinity,
  };
  const shown = useQuery({ ...query, placeholderData: keepPreviousData }).data ?? NONE;
  /** Whether every loss is on the page already. A quick hand may be ahead of the server. */
  const areAllShown = async () =>
    (await queries.fetchQuery(query)).lost.every((loss) => shown.lost.includes(loss));
  return { ...shown, areAllShown };
}
