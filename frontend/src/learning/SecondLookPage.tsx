/** Accepted annotations that a model which did not train on them strongly disputes. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive, useLearning, useRefresh } from "../api/queries";
import { outbox } from "../editor/saving/delivery";
import { InContext } from "../search/InContext";
import { ProjectFrame } from "../projects/ProjectFrame";
import { JobProgress } from "../shell/JobProgress";
import { LabelChip } from "../shell/LabelChip";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

const PATH = "/api/v1/projects/{project_id}/learning/second-look/";
const FEWEST = 10; // accepted documents

export function SecondLookPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Possible mistakes">
      {(project) => <SecondLook project={project} />}
    </ProjectFrame>
  );
}

function SecondLook({ project }: { project: Schema["Project"] }) {
  const job = useLearning(project.id).data?.second_look;
  const { data, error } = useQuery({
    queryKey: [project.id, "second look", job?.id, job?.state],
    queryFn: async () => {
      await outbox.emptied();
      return answer(client.GET(PATH, inProject(project.id)));
    },
    placeholderData: keepPreviousData,
  });
  const start = useMutation({
    mutationFn: () => answer(client.POST(PATH, inProject(project.id))),
    onSettled: useRefresh(project.id),
  });
  return (
    <section className="card stack" aria-label="Possible mistakes">
      <div className="spread unbroken">
        <div className="stack tight">
          <h2>
            {data?.length ? `${count(data.length, "place")} to look at again` : "Possible mistakes"}
          </h2>
          <p className="quiet small">
            Suture compares each accepted document with how the others were annotated, and lists the
            least consistent places first. A check needs {FEWEST} accepted documents, and takes some
            minutes.
          </p>
        </div>
        <button
          disabled={project.documents.accepted < FEWEST || start.isPending || isActive(job)}
          onClick={() => start.mutate()}
        >
          Check accepted work
        </button>
      </div>
      <Failure error={start.error ?? error} />
      {job?.state === "failed" && <Notice tone="error">{job.error}</Notice>}
      {isActive(job) && <JobProgress projectId={project.id} job={job} title="The check" />}
      {job?.state === "succeeded" && data?.length === 0 && (
        <p>Nothing is left of the last check that deserves a second look.</p>
      )}
      <ul className="places">
        {data?.map((dispute) => (
          <Dispute key={dispute.id} project={project} dispute={dispute} />
        ))}
      </ul>
    </section>
  );
}

function Dispute({
  project,
  dispute,
}: {
  project: Schema["Project"];
  dispute: Schema["LabelError"];
}) {
  const dismiss = useMutation({
    mutationFn: (dismissed: boolean) =>
      answer(
        client.PUT(`${PATH}{dispute_id}/`, {
          params: { path: { project_id: project.id, dispute_id: dispute.id } },
          body: { dismissed },
        }),
      ),
  });
  const isDismissed = dismiss.isSuccess && dismiss.variables;
  const sides = { Accepted: dispute.annotated, "Suture expected": dispute.proposed };
  const place = `${dispute.document}#${dispute.start}-${dispute.end}`;
  return (
    <li className={`spread unbroken dispute ${isDismissed ? "dismissed" : ""}`}>
      <div className="stack tight">
        <Link href={`/projects/${project.id}/documents/${place}`}>{dispute.name}</Link>
        <InContext {...dispute} />
        <dl className="small">
          {Object.entries(sides).map(([side, mentions]) => (
            <div key={side}>
              <dt className="quiet">{side}</dt>
              <dd className="wrap">
                {mentions.map(({ label, words, details }, at) => (
                  <span key={at} className="keyed">
                    {words}
                    <LabelChip
                      name={label}
                      colour={project.labels.find(({ name }) => name === label)?.colour}
                    />
                    {details}
                  </span>
                ))}
                {!mentions.length && <span className="quiet">nothing</span>}
              </dd>
            </div>
          ))}
        </dl>
        <Failure error={dismiss.error} />
      </div>
      <button disabled={dismiss.isPending} onClick={() => dismiss.mutate(!isDismissed)}>
        {isDismissed ? "Undo" : "It is right"}
      </button>
    </li>
  );
}
