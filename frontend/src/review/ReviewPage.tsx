/** What waits to be adjudicated, and how far people agree. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { answer, client } from "../api/client";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { Agreement } from "./Agreement";
import { Disagreements } from "./Disagreements";
import { partNamed } from "./TypeAgreement";

const PAGE_SIZE = 10;

export function disputed(projectId: number, page = 1) {
  const params = { path: { project_id: projectId }, query: { page, page_size: PAGE_SIZE } };
  return answer(client.GET("/api/v1/projects/{project_id}/disputed/", { params }));
}

export function ReviewPage({ projectId }: { projectId: number }) {
  const [address] = useSearchParams();
  const { first, second, label, part, type } = Object.fromEntries(address);
  return (
    <ProjectFrame projectId={projectId} tab="Disagreements">
      {(project) => (
        <div className="columns">
          {first && second ? (
            <Disagreements
              key={String(address)}
              {...{ project, first, second, label, type }}
              part={partNamed(part)}
            />
          ) : (
            <Agreement project={project} />
          )}
          <Waiting projectId={projectId} />
        </div>
      )}
    </ProjectFrame>
  );
}

function Waiting({ projectId }: { projectId: number }) {
  const [page, setPage] = useState(1);
  const { data, error } = useQuery({
    queryKey: [projectId, "disputed", page],
    queryFn: () => disputed(projectId, page),
    placeholderData: keepPreviousData,
  });
  return (
    <section className="card stack" aria-label="To adjudicate">
      <h2>
        {data?.count ? `${count(data.count, "document")} to adjudicate` : "Nothing to adjudicate"}
      </h2>
      <Failure error={error} />
      {data?.count === 0 && (
        <p className="quiet small">
          A document comes here when all who annotate it have finished, and differ.
        </p>
      )}
      <ul className="places">
        {data?.results.map(({ id, name, annotators }) => (
          <li key={id} className="spread">
            <Link href={`/projects/${projectId}/adjudicate/${id}`}>{name}</Link>
            <span className="quiet small">{annotators.join(", ")}</span>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </section>
  );
}
