/** The mentions that someone has a question about. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { outbox } from "../editor/saving/delivery";
import { ProjectFrame } from "../projects/ProjectFrame";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { InContext } from "./InContext";

const PAGE_SIZE = 25;

export function FlagsPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Flags">
      {(project) => <Flags project={project} />}
    </ProjectFrame>
  );
}

function Flags({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const page = Math.max(parseInt(address.get("page") ?? "") || 1, 1);
  const { data, error } = useQuery({
    queryKey: [project.id, "flags", page],
    queryFn: async () => {
      await outbox.emptied();
      return answer(
        client.GET("/api/v1/projects/{project_id}/flags/", {
          params: { path: { project_id: project.id }, query: { page, page_size: PAGE_SIZE } },
        }),
      );
    },
    placeholderData: keepPreviousData,
  });
  return (
    <section className="card stack" aria-label="Flags">
      <h2>{data ? count(data.count, "flag") : "Flags"}</h2>
      <Failure error={error} />
      {data?.count === 0 && (
        <p className="quiet">
          Nothing is flagged. In the editor, <kbd>!</kbd> puts a question on the focused mention.
        </p>
      )}
      <ul className="places">
        {data?.results.map((flag) => (
          <li key={`${flag.document} ${flag.mention}`} className="stack tight">
            <div className="wrap">
              <Link
                href={`/projects/${project.id}/${flag.reading_of ? `adjudicate/${flag.document}` : `documents/${flag.document}#${encodeURIComponent(flag.mention)}`}`}
              >
                {flag.name}
              </Link>
              <LabelChip
                name={flag.label}
                colour={project.labels.find(({ name }) => name === flag.label)?.colour}
              />
              <strong>⚑ {flag.question}</strong>
              {flag.reading_of && <span className="quiet">in {flag.reading_of}’s reading</span>}
            </div>
            <InContext {...flag} />
          </li>
        ))}
      </ul>
      <Pager
        page={page}
        size={PAGE_SIZE}
        total={data?.count ?? 0}
        onPage={(wanted) => setAddress({ page: String(wanted) }, { replace: true })}
      />
    </section>
  );
}
