/** Going on to the next document, which is fetched ahead, and back to the last. */
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { nextDocument } from "../api/queries";
import { keptPlace } from "../place/inList";
import { filtersIn, fromList } from "../projects/listFilters";
import { type Command, undo } from "./commands";
import { fetchDocument, outbox } from "./saving/delivery";
import type { OpenDocument } from "./saving/openDocument";
import { handOver, openDocument, recentDocument } from "./saving/recent";

/** The document that was finished last. It travels in the history entry of the next. */
export interface Left {
  id: number;
  name: string;
  status: string;
  href: string;
  before: Left | null;
}

export const lastLeft = () => history.state as Left | null;

/** Fetching ahead leases two documents, so it waits until someone `isAtWork`, and not just looks. */
export function useLeaving(open: OpenDocument, isAtWork: boolean) {
  const { projectId, documentId } = open.ids;
  const [, navigate] = useLocation();
  const queries = useQueryClient();
  const upcoming = {
    queryKey: ["upcoming", documentId],
    queryFn: async () => {
      await outbox.emptied(); // or one that has just been accepted would still count as open
      const id = await nextDocument(projectId, documentId);
      return id === null ? null : fetchDocument({ projectId, documentId: id }, true);
    },
    gcTime: 0,
  };
  const { data: ahead } = useQuery({ ...upcoming, enabled: isAtWork, refetchInterval: 20_000 });
  const waiting = useMutation({ mutationFn: () => queries.fetchQuery(upcoming) });

  const leave = (command: Command) => {
    open.run(command);
    const { work } = open.state();
    const { name } = open.news.state().document;
    const left: Left = {
      id: documentId,
      name,
      status: work.status,
      href: location.pathname + location.search,
      before: lastFew(lastLeft(), 8),
    };
    const go = (next: typeof ahead) => {
      if (open.state().work !== work) return; // undone while the server was away
      handOver(next ? openDocument(projectId, next) : undefined);
      navigate(`/projects/${projectId}${next ? `/documents/${next.id}` : ""}`, { state: left });
    };
    // Someone who works through a filtered list stays in it.
    const address = new URLSearchParams(location.search);
    const filters = address.has("list") && address.size > 1 ? filtersIn(address) : null;
    const place = filters && keptPlace(documentId, filters);
    if (place) {
      const next = place.next ? `/documents/${place.next}${fromList(filters)}` : "";
      navigate(`/projects/${projectId}${next}`, { state: left });
    } else if (ahead) go(ahead);
    else waiting.mutate(undefined, { onSuccess: go });
  };

  /** With nothing to undo here, it is the finishing of the last document that is undone. */
  const behind = () => {
    const left = lastLeft();
    const last = left && recentDocument(left.id);
    const { past, future } = open.state();
    const isAsLeft = last?.state().work.status === left?.status && last?.state().past.length;
    return left && last && isAsLeft && !past.length && !future.length ? { left, last } : null;
  };
  const undoAnywhere = () => {
    const { left, last } = behind() ?? {};
    (last ?? open).run(undo);
    handOver(last);
    if (left) navigate(left.href, { state: left.before });
  };
  const canUndo = open.state().past.length > 0 || behind() !== null;
  return { leave, undoAnywhere, canUndo, isWaiting: waiting.isPending, error: waiting.error };
}

const lastFew = (left: Left | null, most: number): Left | null =>
  left && most ? { ...left, before: lastFew(left.before, most - 1) } : null;
