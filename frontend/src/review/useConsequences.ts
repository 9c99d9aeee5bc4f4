/** What a reviewer's choices would do to the links whose targets they don't keep. */
import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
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
      choices.some(Boolean) || !choices.length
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
  const [asked, setAsked] = useState<string[]>([]);
  /** A loss is refused once, since the key that saves may come right after the one that causes it. */
  const mayBeSaved = async () => {
    const { lost } = await queries.fetchQuery(query);
    const isKnown = lost.every((loss) => asked.includes(loss));
    if (!isKnown) setAsked(lost);
    return isKnown;
  };
  return { ...shown, mayBeSaved, wasHeld: shown.lost.some((loss) => asked.includes(loss)) };
}
