/** The filters of the list of documents, as an address has them and as the API takes them. */
import { readerIn } from "../review/people";
import { useSettled } from "../shell/useSettled";

export const NO_FILTERS = {
  search: "",
  status: "",
  having: "",
  label: "",
  key: "",
  value: "",
  assignee: "",
  /** A version's number, or "earlier". */
  guideline: "",
  annotator: "",
  order: "",
};
export type Filters = typeof NO_FILTERS;

const UNFINISHED = ["unread", "in_progress", "awaiting_second", "disputed"] as const;
const numberIn = (text: string) => (/^\d+$/.test(text) ? Number(text) : undefined);

export function filtersIn(address: URLSearchParams): Filters {
  const given = Object.keys(NO_FILTERS).map((name) => [name, address.get(name) ?? ""]);
  return Object.fromEntries(given) as Filters;
}

export function queryOf(filters: Filters) {
  return {
    status: (["open", "accepted", "skipped"] as const).find((x) => x === filters.status),
    state: UNFINISHED.find((state) => state === filters.status),
    abandoned: filters.status === "abandoned",
    flagged: filters.having === "flagged",
    discontinuous: filters.having === "discontinuous",
    label: numberIn(filters.label),
    search: filters.search.trim() || undefined,
    key: filters.key || undefined,
    value: filters.value || undefined,
    assignee: numberIn(filters.assignee),
    guideline_version: numberIn(filters.guideline),
    earlier_guideline: filters.guideline === "earlier",
    annotator: numberIn(filters.annotator),
    reader: readerIn(filters.annotator),
    order: filters.order || undefined,
  };
}

/** The documents that a search or a table is about. Its own address has other uses for the rest. */
export function useScope({ status, key, value, annotator, guideline }: Filters) {
  return queryOf({ ...NO_FILTERS, status, key, value: useSettled(value), annotator, guideline });
}

/** What follows a document's path when it is opened from the list, so that it knows its place. */
export function fromList(filters: Filters): string {
  const set = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return set ? `?list&${set}` : "?list";
}
