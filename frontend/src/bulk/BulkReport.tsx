/** What a bulk change did, and what it left alone and why, with a link to each place. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { InContext } from "../search/InContext";
import { Failure, Notice } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import type { Kind } from "./changes";

const PAGE_SIZE = 10;
const OUTCOMES: Record<Schema["BulkOutcome"], string> = {
  changed: "Changed",
  undone: "Undone for",
  skipped: "Skipped",
  kept: "Kept",
  blocked: "Not yet undone for",
};

const DONE: Record<Kind, string> = {
  labellings: "Labelled",
  recodings: "Coded",
  changes: "Changed",
};

interface Props {
  projectId: number;
  kind: Kind;
  id: string;
  /** The undo has a report of its own, elsewhere on the page. */
  untilUndone?: boolean;
}

export function BulkReport({ projectId, kind, id, untilUndone }: Props) {
  const [page, setPage] = useState(1);
  const { data, error } = useQuery({
    queryKey: [projectId, kind, id, page],
    queryFn: () =>
      answer(
        client.GET(`/api/v1/projects/{project_id}/${kind}/{change_id}/report/`, {
          params: {
            path: { project_id: projectId, change_id: id },
            query: { page, page_size: PAGE_SIZE },
          },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  if (!data) return <Failure error={error} />;
  if (untilUndone && ["undone", "kept", "blocked"].some((x) => data.outcomes[x])) return null;
  const verbs = { ...OUTCOMES, changed: DONE[kind] };
  const said = Object.entries(verbs).flatMap(([outcome, verb]) => {
    const mentions = data.outcomes[outcome];
    return mentions ? `${verb} ${count(mentions, "mention")}.` : [];
  });
  const hasLeftSome = ["skipped", "kept", "blocked"].some((outcome) => data.outcomes[outcome]);
  return (
    <Notice tone={hasLeftSome ? "warning" : undefined}>
      <p>{said.join(" ") || "Nothing had to be changed."}</p>
      {data.count > 0 && (
        <details open={hasLeftSome} className="small">
          <summary>Where</summary>
          <ul className="outcomes">
            {data.results.map((item, at) => (
              <li key={at}>
                <Link
                  href={`/projects/${projectId}/documents/${item.document}#${item.fragments[0]?.[0]}-${item.fragments.at(-1)?.[1]}`}
                >
                  {item.name}
                </Link>
                : {item.outcome === "blocked" ? "not yet undone" : item.outcome}
                {item.outcome === "changed" &&
                  item.replaced.length > 0 &&
                  ` from ${item.replaced.join(", ")}`}
                . {item.reason}{" "}
                <InContext
                  {...item}
                  before={item.before.replace(/^.+?(?=\s.{0,30}$)/s, "…")}
                  after={item.after.replace(/(?<=^.{20,}?\s).+$/s, "…")}
                />
              </li>
            ))}
          </ul>
          <Pager page={page} size={PAGE_SIZE} total={data.count} onPage={setPage} />
        </details>
      )}
    </Notice>
  );
}
