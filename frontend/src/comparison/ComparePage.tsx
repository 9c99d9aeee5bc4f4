/** The papers' systems on this project's accepted work, and where each fails. */
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive } from "../api/queries";
import { ProjectFrame } from "../projects/ProjectFrame";
import { may } from "../projects/roles";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { moment } from "../shell/wording";
import { Examples } from "./Examples";
import { NewComparison } from "./NewComparison";
import { Table } from "./Table";

export function ComparePage({ projectId }: { projectId: number }) {
  const { data, error } = useQuery({
    queryKey: [projectId, "comparison"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/comparison/", inProject(projectId))),
    refetchInterval: ({ state }) => isActive(state.data?.job) && 2000,
  });
  const { job, finished } = data ?? {};
  return (
    <ProjectFrame projectId={projectId} tab="Other methods">
      {(project) => (
        <div className="columns side-first">
          <div className="stack">
            <Failure error={error} />
            {finished ? (
              <Results project={project} finished={finished} />
            ) : (
              data && (
                <p className="card quiet">
                  Is Suture’s way of suggesting the best for these documents, and where does it
                  fail? A comparison trains other methods on the accepted work, and breaks their
                  errors down. The project’s own model stays as it is.
                </p>
              )
            )}
          </div>
          <div className="stack">
            {job?.state === "failed" && <Notice tone="error">{job.error}</Notice>}
            {isActive(job) ? (
              <section className="card stack" aria-label="Under way">
                <h2>Comparing</h2>
                <JobProgress projectId={projectId} job={job} title="The comparison" />
              </section>
            ) : (
              may(project, "manager") && (
                <NewComparison
                  project={project}
                  hasScores={!!finished?.tables.some((x) => x.scoring)}
                />
              )
            )}
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}

interface Props {
  project: Schema["Project"];
  finished: Schema["FinishedComparison"];
}

/** The scoring and the open cell live in the address, so Back from the editor returns to them. */
function Results({ project, finished }: Props) {
  const [address, setAddress] = useSearchParams();
  const { scoring = "strict", cell = "" } = Object.fromEntries(address);
  const show = (changes: Record<string, string>) =>
    setAddress(Object.entries({ scoring, ...changes }), { replace: true });
  const [table = -1, row = 0, column = 0] = cell ? cell.split("-").map(Number) : [];
  const open = finished.tables[table];
  return (
    <>
      <section className="card stack tight" aria-label="Comparison">
        <div className="spread">
          <h2>Compared {moment(finished.created_at)}</h2>
          <div className="wrap small">
            {finished.tables.some((x) => x.scoring) &&
              ["strict", "relaxed"].map((name) => (
                <button
                  key={name}
                  aria-pressed={name === scoring}
                  onClick={() => show({ scoring: name })}
                >
                  {name === "strict" ? "Exact words" : "Any overlap"}
                </button>
              ))}
            {["html", "csv"].map((format) => (
              <a
                key={format}
                className="button"
                download
                href={`/api/v1/projects/${project.id}/comparison/file/?format=${format}`}
              >
                Download {format.toUpperCase()}
              </a>
            ))}
          </div>
        </div>
        <p className="quiet small breakable">
          {finished.summary} A figure opens its examples, and – means that there is nothing to
          count.
        </p>
      </section>
      {finished.tables.map(
        (shown, at) =>
          [scoring, ""].includes(shown.scoring) && (
            <Table
              key={at}
              table={shown}
              onCell={(...place) => show({ cell: [at, ...place].join("-") })}
            />
          ),
      )}
      {open && (
        <Examples
          key={cell}
          {...{ project, table, row, column }}
          comparison={finished.id}
          title={[open.title, open.rows[row]?.title, open.columns[column]].join(" · ")}
          onClose={() => show({})}
        />
      )}
    </>
  );
}
