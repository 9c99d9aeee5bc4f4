/** The place in the work, with previous and next: in the list, or on the way through the queue. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import { answer, client, inProject } from "../../api/client";
import { nextDocument } from "../../api/queries";
import { fetchPlace, keptPlace } from "../../place/inList";
import { arrivedAt, keepTrail, recallTrail } from "../../place/trail";
import { type Filters, filtersIn, fromList } from "../../projects/listFilters";
import "../../styles/place.css";
import { outbox } from "../saving/delivery";
import { recentDocument } from "../saving/recent";
import { useKeyboard } from "../useKeyboard";

interface Props {
  projectId: number;
  documentId: number;
}

const spelled = (amount: number) => amount.toLocaleString("en");

export function Place({ projectId, documentId }: Props) {
  const [address] = useSearchParams();
  const [filters] = useState(() => {
    const isFromQueue = recentDocument(documentId)?.news.state().document.reason;
    return isFromQueue && !address.has("list") ? null : filtersIn(address);
  });
  const ids = { projectId, documentId };
  return filters ? <InList {...ids} filters={filters} /> : <InQueue {...ids} />;
}

function InList({ projectId, documentId, filters }: Props & { filters: Filters }) {
  const [, navigate] = useLocation();
  const list = fromList(filters);
  const { data } = useQuery({
    queryKey: ["place", documentId, list],
    queryFn: () => fetchPlace(projectId, documentId, filters),
    initialData: () => keptPlace(documentId, filters),
    gcTime: 0,
    staleTime: Infinity,
  });
  const stepTo = (id: number | undefined) =>
    id ? () => navigate(`/projects/${projectId}/documents/${id}${list}`) : undefined;
  const filtering = list.replace(/^\?list&?/, "");
  return (
    <Steps previous={stepTo(data?.previous)} next={stepTo(data?.next)}>
      {data && `${spelled(data.position)} of ${spelled(data.total)} `}
      {data && filtering && <Link href={`/projects/${projectId}?${filtering}`}>that match</Link>}
    </Steps>
  );
}

function InQueue({ projectId, documentId }: Props) {
  const [, navigate] = useLocation();
  const [trail] = useState(() => arrivedAt(recallTrail(projectId), documentId));
  useEffect(() => keepTrail(projectId, trail), [projectId, trail]);
  const { data } = useQuery({
    queryKey: [projectId, "completion"],
    queryFn: async () => {
      await outbox.emptied(); // or the one that has just been accepted would not count
      return answer(client.GET("/api/v1/projects/{project_id}/completion/", inProject(projectId)));
    },
  });
  const open = (id: number | null) => id && navigate(`/projects/${projectId}/documents/${id}`);
  const stepTo = (id: number | undefined) => {
    if (!id) return undefined;
    return () => {
      keepTrail(projectId, { ...trail, at: id });
      open(id);
    };
  };
  // Asking the queue leases a document, so it waits for a press.
  const asking = useMutation({ mutationFn: () => nextDocument(projectId, documentId) });
  const ask = asking.isPending ? undefined : () => asking.mutate(undefined, { onSuccess: open });
  const at = trail.ids.indexOf(documentId);
  return (
    <Steps previous={stepTo(trail.ids[at - 1])} next={stepTo(trail.ids[at + 1]) ?? ask}>
      {data && `${spelled(data.done)} of ${spelled(data.total)} done`}
      <span role="status" className="quiet">
        {asking.data === null && " · no other is open"}
        {asking.error && ` · ${asking.error.message}`}
      </span>
    </Steps>
  );
}

interface StepsProps {
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
  children: ReactNode;
}

function Steps({ previous, next, children }: StepsProps) {
  useKeyboard((event) => {
    if (event.key !== "[" && event.key !== "]") return false;
    // Many layouts need AltGr for these, which Windows reports as Ctrl+Alt, and macOS as Alt.
    if (event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"))) return false;
    if (!event.repeat) (event.key === "[" ? previous : next)?.();
    return true;
  });
  return (
    <nav className="place-in-work small" aria-label="Place in the work">
      <button
        aria-label="Previous document"
        title="Previous document: ["
        disabled={!previous}
        onClick={previous}
      >
        ‹ <kbd>[</kbd>
      </button>
      <span>{children}</span>
      <button aria-label="Next document" title="Next document: ]" disabled={!next} onClick={next}>
        <kbd>]</kbd> ›
      </button>
    </nav>
  );
}
