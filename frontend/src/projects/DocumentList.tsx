/** A project's documents. The filters and the page live in the address, so Back returns to them. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { forgetList } from "../place/inList";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { AssignDialog } from "../team/AssignDialog";
import { DocumentFilters } from "./DocumentFilters";
import { type Filters, filtersIn, fromList, NO_FILTERS, queryOf } from "./listFilters";
import { may } from "./roles";
import { readersInWords, STATES } from "./states";

const PAGE_SIZE = 20;

/** A search reads every text, so it waits for a pause in the typing. */
function useSettled(typed: string): string {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), 250);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}

export function DocumentList({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const [page, filters] = [address.get("page") ?? "1", filtersIn(address)];
  const change = (changes: Partial<Filters> & { page?: string }) => {
    const wanted = Object.entries({ ...filters, ...changes }).filter(([, value]) => value);
    setAddress(wanted, { replace: true });
  };
  const [isAssigning, setAssigning] = useState(false);
  const listed = {
    ...filters,
    label: project.labels.some(({ id }) => String(id) === filters.label) ? filters.label : "",
    search: useSettled(filters.search.trim()),
    value: useSettled(filters.value),
  };
  const matching = queryOf(listed);
  useEffect(forgetList, []);
  const query = { ...matching, page: Math.max(parseInt(page) || 1, 1), page_size: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: [project.id, "documents", query],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/documents/", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <section className="card stack" aria-label="Documents">
      <div className="spread">
        <h2>{data ? count(data.count, "document") : "Documents"}</h2>
        {may(project, "manager") && project.members > 1 && (
          <button className="small" disabled={!data?.count} onClick={() => setAssigning(true)}>
            Assign…
          </button>
        )}
      </div>
      {isAssigning && data && (
        <AssignDialog
          projectId={project.id}
          matching={matching}
          total={data.count}
          onClose={() => setAssigning(false)}
        />
      )}
      <DocumentFilters project={project} filters={filters} change={change} />
      <Failure error={error} />
      <ul className="documents">
        {data?.results.map((found) => (
          <Row key={found.id} project={project} found={found} list={fromList(listed)} />
        ))}
      </ul>
      {data?.count === 0 && (
        <p className="quiet">
          No document matches.{" "}
          <button className="plain" onClick={() => change(NO_FILTERS)}>
            Clear the filters
          </button>
        </p>
      )}
      <Pager
        page={query.page}
        size={PAGE_SIZE}
        total={data?.count ?? 0}
        onPage={(wanted) => change({ page: String(wanted) })}
      />
    </section>
  );
}

interface RowProps {
  project: Schema["Project"];
  found: Schema["ListedDocument"];
  /** What the editor's address says of this list. */
  list: string;
}

function Row({ project, found, list }: RowProps) {
  const { id, name, state, flagged, skip_reason, opening, mentions } = found;
  const isToAdjudicate = state === "disputed" && may(project, "reviewer");
  const readers = project.members > 1 || found.readers.length > 1 ? found.readers : [];
  const facts = [
    mentions > 0 && count(mentions, "mention"),
    found.is_doubled && readers.length < 2 && state !== "awaiting_second" && "twice",
    ...readersInWords(readers),
    project.guideline_version > 1 &&
      found.guideline_version &&
      `guideline ${found.guideline_version}`,
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <li>
      <Link
        href={`/projects/${project.id}/${isToAdjudicate ? `adjudicate/${id}` : `documents/${id}${list}`}`}
      >
        <strong title={name}>{name}</strong>
        <span className="quiet">
          {skip_reason && <em>{skip_reason} · </em>}
          {opening.trim() || "(empty)"}
        </span>
        <span className="quiet small number">{facts}</span>
        <span className={`badge ${flagged || state === "disputed" ? "flagged" : state}`}>
          {flagged && "⚑ "}
          {STATES[state]}
        </span>
      </Link>
    </li>
  );
}
