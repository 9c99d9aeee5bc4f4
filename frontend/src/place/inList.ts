/**
 * A document's place in the list that it was opened from. The list stays as it was while one steps
 * through it, so a document that has been accepted is still the one before the next.
 */
import { answer, client } from "../api/client";
import { type Filters, fromList, queryOf } from "../projects/listFilters";

/** A part of a list. Its first id is at the position `first`, counted from 1. */
export interface Stretch {
  ids: number[];
  first: number;
  total: number;
}

let kept: (Stretch & { list: string }) | undefined;

/** Whoever looks at the list sees it as it is now. */
export function forgetList() {
  kept = undefined;
}

/** Undefined unless the stretch has the document and each neighbour that it has. */
export function placeIn({ ids, first, total }: Stretch, documentId: number) {
  const at = ids.indexOf(documentId);
  const [position, previous, next] = [first + at, ids[at - 1], ids[at + 1]];
  const isKnown = at >= 0 && (previous || position === 1) && (next || position === total);
  return isKnown ? { position, total, previous, next } : undefined;
}

export function keptPlace(documentId: number, filters: Filters) {
  return kept?.list === fromList(filters) ? placeIn(kept, documentId) : undefined;
}

export async function fetchPlace(projectId: number, documentId: number, filters: Filters) {
  const { position, total, before, after } = await answer(
    client.GET("/api/v1/projects/{project_id}/documents/{document_id}/place/", {
      params: { path: { project_id: projectId, document_id: documentId }, query: queryOf(filters) },
    }),
  );
  const ids = [...before, documentId, ...after];
  kept = { list: fromList(filters), ids, first: position - before.length, total };
  return { position, total, previous: before.at(-1), next: after[0] };
}
