/** The places where words stand, of which a person ticks those to label. */
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { randomId } from "../api/ids";
import { useRefresh } from "../api/queries";
import { BulkReport } from "../bulk/BulkReport";
import { outbox } from "../editor/saving/delivery";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { InContext } from "./InContext";

type Match = Schema["Match"];
interface Props {
  projectId: number;
  wording: Omit<Schema["MatchSearchRequest"], "label" | "since">;
  label: Schema["Label"];
}

const STATES = { labelled: "labelled", overlaps: "part of a mention", rejected: "rejected before" };
const isFixed = ({ state }: Match) => state === "labelled" || state === "blocked";
const keyOf = ({ document, start }: Match) => `${document}-${start}`;

async function fetchPage({ projectId, wording, label }: Props, since: string) {
  await outbox.emptied();
  const sent = { ...inProject(projectId), body: { ...wording, label: label.id, since } };
  return answer(client.POST("/api/v1/projects/{project_id}/matches/", sent));
}

/** What a labelling is listed as. */
function inShort({ phrase }: Props["wording"]): string {
  const terms = phrase.trim().split(/\s*[\n\t]\s*/);
  return [...terms.slice(0, 3).join(", ")].slice(0, 190).join("") + (terms.length > 3 ? ", …" : "");
}

export function Matches(props: Props) {
  const { projectId, wording, label } = props;
  const phrase = inShort(wording);
  const found = useInfiniteQuery({
    queryKey: [projectId, "matches", wording, label.id],
    queryFn: ({ pageParam }) => fetchPage(props, pageParam),
    initialPageParam: "0-0",
    getNextPageParam: ({ next }) => next,
    gcTime: 0,
  });
  const pages = found.data?.pages ?? [];
  const matches = pages.flatMap(({ results }) => results);
  const { fetchNextPage } = found;
  // The server ends a page after two seconds, even an empty one.
  const isShort = matches.length < 20 && found.hasNextPage && !found.isFetching && !found.isError;
  useEffect(() => {
    if (isShort) void fetchNextPage();
  }, [isShort, fetchNextPage]);
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const isTicked = (match: Match) =>
    !isFixed(match) && (choices.get(keyOf(match)) ?? match.state === "free");
  const ticked = matches.filter(isTicked).length;

  const [made, setMade] = useState(0);
  const labelling = useMutation({
    mutationFn: async (toTheEnd: boolean) => {
      const id = randomId();
      const send = async (some: Match[]) => {
        const places = some
          .filter((match) => isTicked(match) || (toTheEnd && match.state === "blocked"))
          .map(({ document, start, end }) => ({ document, start, end }));
        if (!places.length) return;
        const body = { id, phrase, label: label.id, places };
        const path = "/api/v1/projects/{project_id}/labellings/";
        setMade((await answer(client.POST(path, { ...inProject(projectId), body }))).mentions);
      };
      setMade(0);
      for (const { results } of pages) await send(results);
      for (let since = toTheEnd && pages.at(-1)?.next; since;) {
        const { results, next } = await fetchPage(props, since);
        await send(results);
        since = next;
      }
      return id;
    },
    onSettled: useRefresh(projectId),
  });

  if (!found.data)
    return found.error ? <Failure error={found.error} /> : <p className="quiet">Looking…</p>;
  if (!matches.length && !found.hasNextPage) {
    return (
      <p className="quiet breakable">
        No document has “{phrase}”{wording.kind !== "pattern" && " as whole words"}.
      </p>
    );
  }
  const tickAll = (to: boolean) => setChoices(new Map(matches.map((x) => [keyOf(x), to])));
  return (
    <>
      <div className="spread">
        <p className="wrap">
          <strong>
            {matches.length.toLocaleString("en")} {matches.length === 1 ? "match" : "matches"}
            {found.hasNextPage && " so far"}
          </strong>
          <button className="plain small" onClick={() => tickAll(!ticked)}>
            {ticked ? "Untick all" : "Tick all"}
          </button>
        </p>
        <div className="wrap">
          {found.hasNextPage && (
            <button disabled={labelling.isPending} onClick={() => labelling.mutate(true)}>
              Label these and all the rest
            </button>
          )}
          <button
            className="primary"
            disabled={!ticked || labelling.isPending}
            onClick={() => labelling.mutate(false)}
          >
            Label {ticked.toLocaleString("en")} as {label.name}
          </button>
        </div>
      </div>
      {labelling.isPending && <Notice>Labelling: {count(made, "place")}.</Notice>}
      {labelling.data && (
        <BulkReport projectId={projectId} kind="labellings" id={labelling.data} untilUndone />
      )}
      <Failure error={labelling.error ?? found.error} />
      <ul className="places">
        {matches.map((match) => (
          <li key={keyOf(match)} className="match">
            <label className="check">
              <input
                type="checkbox"
                disabled={isFixed(match)}
                checked={isTicked(match)}
                onChange={({ target }) =>
                  setChoices(new Map(choices).set(keyOf(match), target.checked))
                }
              />
              <InContext {...match} />
            </label>
            <span className="small quiet where">
              <Link
                href={`/projects/${projectId}/documents/${match.document}#${match.start}-${match.end}`}
              >
                {match.name}
              </Link>
              {match.status !== "open" && <span>{match.status}</span>}
              {match.state === "blocked" ? (
                <span>{match.obstacle}</span>
              ) : (
                match.state !== "free" && <span className="badge">{STATES[match.state]}</span>
              )}
            </span>
          </li>
        ))}
      </ul>
      {found.hasNextPage && (
        <button disabled={found.isFetching} onClick={() => void found.fetchNextPage()}>
          Show more
        </button>
      )}
    </>
  );
}
