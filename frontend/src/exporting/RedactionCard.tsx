/** An export without the marked identifiers, and the check that comes first. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { outbox } from "../editor/saving/delivery";
import { may } from "../projects/roles";
import { InContext } from "../search/InContext";
import { Failure, Notice } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { type Format, FormatChoice } from "./FormatChoice";

const OPTIONS = {
  shift_dates: "Move each document’s dates by some days, so that the intervals stay",
  keep_notes: "Keep the notes on mentions",
  keep_metadata: "Keep the metadata, and fields of free text",
};
const ORDERS = {
  "": "Replace 03/04/2021 where it is unclear",
  dmy: "03/04 is 3 April",
  mdy: "03/04 is March 4",
};
const PAGE_SIZE = 8;

export function RedactionCard({ project }: { project: Schema["Project"] }) {
  const labels = project.labels.filter((x) => x.is_identifying).map(({ name }) => name);
  return (
    <section className="card stack" aria-label="Redacted export">
      <h2>A corpus to share, without identifiers</h2>
      <Notice tone="warning">
        This removes what people have marked with an identifying label, and no more. Whatever they
        missed stays, and a rare history may identify someone by itself.
      </Notice>
      {labels.length ? (
        <Choices project={project} labels={labels} />
      ) : (
        <p className="quiet">
          No label is identifying yet.{" "}
          {may(project, "manager") ? (
            <Link href={`/projects/${project.id}/settings`}>Choose those labels</Link>
          ) : (
            "A manager chooses them"
          )}
          , and then mark names, dates and numbers like any other mention.
        </p>
      )}
    </section>
  );
}

/** They live in the address, so that Back from marking a leftover checks again. */
function Choices({ project, labels }: { project: Schema["Project"]; labels: string[] }) {
  const [address, setAddress] = useSearchParams();
  const chosen = Object.fromEntries(address);
  const change = (changes: Record<string, string>) =>
    setAddress(
      Object.entries({ ...chosen, ...changes }).filter(([, x]) => x),
      { replace: true },
    );
  const [format, setFormat] = useState<Format>("brat");
  const query = {
    ...Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, Boolean(chosen[name])])),
    ...((chosen.order === "dmy" || chosen.order === "mdy") &&
      ({ date_order: chosen.order } as const)),
  };
  const { data, error, isFetching } = useQuery({
    queryKey: [project.id, "leftovers", query],
    queryFn: async () => {
      await outbox.emptied();
      const params = { path: { project_id: project.id }, query };
      return answer(client.GET("/api/v1/projects/{project_id}/export/leftovers/", { params }));
    },
    enabled: Boolean(chosen.checked),
    gcTime: 0,
  });
  const [seen, setSeen] = useState<Schema["Leftovers"]>();
  const anyway = data !== undefined && seen === data;
  const asked = Object.entries({ ...query, format, redacted: true, anyway });
  const href = `/api/v1/projects/${project.id}/export/?${new URLSearchParams(asked.map(([x, y]) => [x, String(y)]))}`;
  return (
    <>
      <p className="small">
        It has the {count(project.documents.accepted, "accepted document")} under new names.
        Mentions of {labels.join(", ")} become placeholders such as [{labels[0]} 1].
      </p>
      <div className="stack tight small">
        {Object.entries(OPTIONS).map(([name, said]) => (
          <label key={name} className="check">
            <input
              type="checkbox"
              checked={Boolean(chosen[name])}
              onChange={({ target }) => change({ [name]: target.checked ? "yes" : "" })}
            />
            {said}
          </label>
        ))}
        {chosen.shift_dates && (
          <select
            aria-label="Order of day and month"
            value={chosen.order ?? ""}
            onChange={({ target }) => change({ order: target.value })}
          >
            {Object.entries(ORDERS).map(([value, said]) => (
              <option key={value} value={value}>
                {said}
              </option>
            ))}
          </select>
        )}
      </div>
      <Failure error={error} />
      {!data ? (
        <button
          className="primary"
          disabled={isFetching || !project.documents.accepted}
          onClick={() => change({ checked: String(Date.now()) })}
        >
          {isFetching ? "Checking…" : "Check for what was missed"}
        </button>
      ) : (
        <>
          <Leftovers project={project} found={data} />
          {data.count > 0 && (
            <label className="check small">
              <input
                type="checkbox"
                checked={anyway}
                onChange={() => setSeen(anyway ? undefined : data)}
              />
              I have looked at these, and they may stay
            </label>
          )}
          <FormatChoice format={format} onChange={setFormat} />
          {anyway || !data.count ? (
            <a className="button primary" href={href} download>
              Download the redacted corpus
            </a>
          ) : (
            <button disabled>Download the redacted corpus</button>
          )}
        </>
      )}
    </>
  );
}

function Leftovers({ project, found }: { project: Schema["Project"]; found: Schema["Leftovers"] }) {
  const [page, setPage] = useState(1);
  const home = `/projects/${project.id}`;
  return (
    <div className="stack tight small">
      <h3>
        {found.count
          ? `Words that may identify, and are not marked: ${found.count.toLocaleString("en")}`
          : "No marked word stands unmarked elsewhere."}
      </h3>
      {found.without_marks > 0 && (
        <p>In {count(found.without_marks, "document")}, nothing is marked as identifying.</p>
      )}
      <ul className="places">
        {found.results
          .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
          .map(({ example, ...one }) => (
            <li key={one.words} className="stack tight">
              <div className="spread">
                <span>
                  <strong>{one.words}</strong>{" "}
                  {one.is_marked_elsewhere
                    ? `is marked as ${one.label} elsewhere`
                    : `looks like ${one.label}`}
                </span>
                {example.document === null ? (
                  <Link href={`${home}/settings`}>{example.name}</Link>
                ) : example.start === undefined ? (
                  <Link href={`${home}/documents/${example.document}`}>
                    In a note or value of {example.name}
                  </Link>
                ) : (
                  <Link
                    href={`${home}/find?${new URLSearchParams({ phrase: example.words, label: one.label })}`}
                  >
                    Mark {count(one.places, "place")}…
                  </Link>
                )}
              </div>
              <InContext {...example} />
            </li>
          ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={found.results.length} onPage={setPage} />
    </div>
  );
}
