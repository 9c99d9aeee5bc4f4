/** The concepts for what has been typed, a page at a time. */
import {
  infiniteQueryOptions,
  keepPreviousData,
  useInfiniteQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useId } from "react";
import { answer, client, type Schema } from "../api/client";
import { canBeRefined, checkedExpression, isExpression } from "./expressions";

/** With the release that it is from, where that is known. */
export type Listed = Schema["Concept"] & { release?: string };

export interface Scope {
  /** The code of the concept that all have to be within, or "". */
  branch: string | (() => Promise<string>);
  /** What is listed until something is typed. */
  candidates: () => Promise<Listed[]>;
  /** Levels of the hierarchy count too, although nothing is coded to them. */
  takesHeadings?: boolean;
  takesExpressions?: boolean;
}

const PAGE = 20;
const LAST_OFFSET = 1000;
const LONGEST_QUERY = 500;
const SERVER_PAUSE_MS = 300;

export function useConceptList(
  terminology: Schema["Terminology"],
  typed: string,
  inactive: boolean,
  scope?: Scope,
) {
  const [id, queries, query] = [useId(), useQueryClient(), typed.trim()];
  const search = async (offset: number, signal: AbortSignal): Promise<Listed[]> => {
    if (!query) return (await scope?.candidates()) ?? [];
    // Someone else's server is asked only once the typing pauses.
    if (terminology.url && !offset) await new Promise((done) => setTimeout(done, SERVER_PAUSE_MS));
    const branch = typeof scope?.branch === "function" ? await scope.branch() : scope?.branch;
    signal.throwIfAborted();
    if (scope?.takesExpressions && isExpression(query) && canBeRefined(terminology, query))
      return [await checkedExpression(terminology, { expression: query, branch })];
    const asked = {
      query: query.slice(0, LONGEST_QUERY),
      branch: branch || undefined,
      headings: scope?.takesHeadings,
      inactive,
      offset,
      limit: PAGE,
    };
    const params = { path: { terminology_id: terminology.id }, query: asked };
    return answer(client.GET("/api/v1/terminologies/{terminology_id}/search/", { params, signal }));
  };
  const options = infiniteQueryOptions({
    queryKey: ["concepts", id, query, inactive],
    queryFn: ({ pageParam, signal }) => search(pageParam, signal),
    initialPageParam: 0,
    getNextPageParam: (last, _, offset) =>
      query && last.length >= PAGE && offset < LAST_OFFSET ? offset + PAGE : undefined,
    staleTime: Infinity,
    gcTime: 0,
  });
  const list = useInfiniteQuery({ ...options, placeholderData: keepPreviousData });
  const byCode = new Map(list.data?.pages.flat().map((concept) => [concept.code, concept]));
  return {
    found: [...byCode.values()],
    error: list.error,
    /** `found` is then still for what was typed before. */
    isWaiting: list.isPending || list.isPlaceholderData,
    isGrowing: list.isFetchingNextPage,
    more: list.hasNextPage ? () => void list.fetchNextPage({ cancelRefetch: false }) : null,
    /** The first for what has been typed, once that is known. */
    first: async () => (await queries.fetchInfiniteQuery(options)).pages[0]?.[0],
  };
}
