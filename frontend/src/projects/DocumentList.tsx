/** A project's documents. The filters, order and page live in the address, so Back returns to them. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useSearchParams } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { forgetList } from "../place/inList";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { useSettled } from "../shell/useSettled";
import { count } from "../shell/wording";
import { AssignDialog } from "../team/AssignDialog";
import { DeleteDocuments } from "./DeleteDocuments";
import { DocumentFilters } from "./DocumentFilters";
import { DocumentTable } from "./DocumentTable";
import { type Filters, filtersIn, fromList, NO_FILTERS, queryOf } from "./listFilters";
import { RenameDocument } from "./RenameDocument";
import { may } from "./roles";

const PAGE_SIZE = 20;

export function DocumentList({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const [page, filters] = [address.get("page") ?? "1", filtersIn(address)];
  const [ticked, setTicked] = useState<ReadonlySet<number> | "all">(new Set());
  const change = (changes: Partial<Filters> & { page?: string }) => {
    const wanted = Object.entries({ ...filters, ...changes }).filter(([, value]) => value);
    setAddress(wanted, { replace: true });
    // Nothing stays ticked that a filter may hide.
    if (!("page" in changes || "order" in changes)) setTicked(new Set());
  };
  const [dialog, setDialog] = useState<"assign" | "rename" | "delete" | null>(null);
  const listed = {
    ...filters,
    label: project.labels.some(({ id }) => String(id) === filters.label) ? filters.label : "",
    search: useSettled(filters.search.trim()),
    value: useSettled(filters.value),
  };
  const matching = queryOf(listed);
  useEffect(forgetList, []);
  const query = { ...matching, page: Math.max(parseInt(page) || 1, 1), page_size: PAGE_SIZE };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [project.id, "documents", query],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/documents/", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const [total, isManager] = [data?.count ?? 0, may(project, "manager")];
  const ids = ticked === "all" ? undefined : [...ticked];
  const chosen = ids?.length ?? total;
  const only = chosen === 1 && data?.results.find(({ id }) => !ids || id === ids[0]);
  return (
    <section className="card stack" aria-label="Documents">
      <div className="spread">
        <h2>{data ? count(total, "document") : "Documents"}</h2>
        {isManager && (
          <div className="wrap small">
            {chosen > 0 && <span role="status">{chosen.toLocaleString("en")} ticked</span>}
            {chosen > 0 && chosen < total && (
              <button
                className="plain"
                disabled={isPlaceholderData}
                onClick={() => setTicked("all")}
              >
                Tick all {total.toLocaleString("en")}
              </button>
            )}
            {project.members > 1 && (
              <button disabled={!total} onClick={() => setDialog("assign")}>
                Assign…
              </button>
            )}
            <button disabled={!only} onClick={() => setDialog("rename")}>
              Rename…
            </button>
            <button disabled={!chosen} onClick={() => setDialog("delete")}>
              Delete…
            </button>
          </div>
        )}
      </div>
      {dialog === "assign" && (
        <AssignDialog
          projectId={project.id}
          matching={ids?.length ? { documents: ids } : matching}
          total={chosen || total}
          onClose={() => setDialog(null)}
        />
      )}
      {dialog === "rename" && only && (
        <RenameDocument projectId={project.id} document={only} onClose={() => setDialog(null)} />
      )}
      {dialog === "delete" && (
        <DeleteDocuments
          projectId={project.id}
          chosen={ids ? { documents: ids } : { matching }}
          onDeleted={() => change({})}
          onClose={() => setDialog(null)}
        />
      )}
      <DocumentFilters project={project} filters={filters} change={change} />
      <Failure error={error} />
      {!!data?.results.length && (
        <DocumentTable
          project={project}
          documents={data.results}
          list={fromList(listed)}
          order={filters.order}
          onOrder={(order) => change({ order })}
          ticked={isManager ? ticked : undefined}
          onTicked={setTicked}
        />
      )}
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
        total={total}
        onPage={(wanted) => change({ page: String(wanted) })}
      />
    </section>
  );
}
