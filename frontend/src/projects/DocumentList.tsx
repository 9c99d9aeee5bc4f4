/** A project's documents. The filters and the page live in the address, so Back returns to them. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";
import { answer, client, inProject } from "../api/client";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";

const PAGE_SIZE = 20;
const STATUSES = ["open", "accepted", "skipped"] as const;

export function DocumentList({ projectId }: { projectId: number }) {
  const [address, setAddress] = useSearchParams();
  const { search = "", show = "", key = "", value = "", page = "1" } = Object.fromEntries(address);
  const change = (changes: Record<string, string>) => {
    const wanted = Object.entries({ search, show, key, value, ...changes }).filter(
      ([, given]) => given,
    );
    setAddress(wanted, { replace: true });
  };
  const query = {
    status: STATUSES.find((status) => status === show),
    flagged: show === "flagged",
    search: search.trim() || undefined,
    key: key || undefined,
    value: value || undefined,
    page: Math.max(parseInt(page) || 1, 1),
    page_size: PAGE_SIZE,
  };
  const documents = useQuery({
    queryKey: [projectId, "documents", query],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/documents/", {
          params: { path: { project_id: projectId }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const { data: metadata = [] } = useQuery({
    queryKey: [projectId, "metadata"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/metadata/", inProject(projectId))),
  });
  return (
    <section className="card stack" aria-label="Documents">
      <div className="spread">
        <h2>Documents</h2>
        <div className="wrap filters">
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            value={search}
            onChange={(event) => change({ search: event.target.value })}
          />
          <select aria-label="Show" value={show} onChange={(e) => change({ show: e.target.value })}>
            <option value="">Any status</option>
            <option value="open">Open</option>
            <option value="accepted">Accepted</option>
            <option value="skipped">Skipped</option>
            <option value="flagged">Flagged</option>
          </select>
          {metadata.length > 0 && (
            <select
              aria-label="Filter by"
              value={key}
              onChange={(event) => change({ key: event.target.value, value: "" })}
            >
              <option value="">Filter by…</option>
              {metadata.map((found) => (
                <option key={found.key} value={found.key}>
                  {found.key}
                </option>
              ))}
            </select>
          )}
          {key && (
            <>
              <input
                aria-label="Value"
                placeholder="Any value"
                list="values"
                value={value}
                onChange={(event) => change({ value: event.target.value })}
              />
              <datalist id="values">
                {metadata
                  .find((found) => found.key === key)
                  ?.values.map((known) => (
                    <option key={known} value={known} />
                  ))}
              </datalist>
            </>
          )}
        </div>
      </div>
      <Failure error={documents.error} />
      <ul className="documents">
        {documents.data?.results.map((found) => (
          <li key={found.id}>
            <Link href={`/projects/${projectId}/documents/${found.id}`}>
              <strong title={found.name}>{found.name}</strong>
              <span className="quiet">{found.opening.trim() || "(empty)"}</span>
              <span className="quiet small number">
                {found.mentions > 0 && count(found.mentions, "mention")}
              </span>
              <span className={`badge ${found.flagged ? "flagged" : found.status}`}>
                {found.flagged ? `⚑ ${found.status}` : found.status}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {documents.data?.count === 0 && <p className="quiet">No document matches.</p>}
      <Pager
        page={query.page}
        size={PAGE_SIZE}
        total={documents.data?.count ?? 0}
        onPage={(wanted) => change({ page: String(wanted) })}
      />
    </section>
  );
}
