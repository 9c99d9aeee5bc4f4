/** The places where two people differ. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { InContext } from "../search/InContext";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { Findings, Subject } from "./Findings";

interface Props {
  project: Schema["Project"];
  first: string;
  second: string;
  label: string | undefined;
  part: Schema["TypeTally"]["part"] | undefined;
  type: string | undefined;
}

const PAGE_SIZE = 25;

export function Disagreements({ project, first, second, label, part, type }: Props) {
  const [page, setPage] = useState(1);
  const query = { first, second, label, part, type, page, page_size: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: [project.id, "disagreements", query],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/disagreements/", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <section className="card stack" aria-label="Disagreements">
      <div className="spread">
        <h2>
          {data && count(data.count, "disagreement")} of {first} and {second}{" "}
          {(label ?? type) && `on ${label ?? type}`}
        </h2>
        <Link className="small" href={`/projects/${project.id}/review`}>
          Back to the figures
        </Link>
      </div>
      <Failure error={error} />
      <ul className="places">
        {data?.results.map((found, at) => (
          <li key={at} className="stack tight dispute">
            <Link href={`/projects/${project.id}/adjudicate/${found.document}`}>{found.name}</Link>
            <Subject difference={found} />
            {found.words && <InContext {...found} />}
            <dl className="small">
              {[first, second].map((name, side) => (
                <div key={side}>
                  <dt className="quiet">{name}</dt>
                  <dd>
                    <Findings project={project} difference={found} side={side} />
                  </dd>
                </div>
              ))}
            </dl>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </section>
  );
}
