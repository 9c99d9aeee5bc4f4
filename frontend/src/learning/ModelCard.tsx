/** The model: training it, its scores, and how far its suggestions have come. */
import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { isActive, useLearning, useRefresh } from "../api/queries";
import { may } from "../projects/roles";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { ModelSettings } from "./ModelSettings";
import { SuggestionProgress } from "./SuggestionProgress";
import { TermIndexing, terminologiesSuggested } from "./TermIndexing";
import { UnreadDocuments } from "./UnreadDocuments";
import { VersionScores } from "./VersionScores";

export function firstModel({ documents_until_training: left }: Schema["Learning"]): string {
  if (left === null) return "Train a model once about ten documents are accepted.";
  if (left === 0) return "The first model is about to train.";
  return `The first model trains by itself after ${count(left, "more accepted document")}.`;
}

/** `brief` is for the project's home, which leaves the details to the Learning page. */
export function ModelCard({ project, brief }: { project: Schema["Project"]; brief?: boolean }) {
  const { data: learning } = useLearning(project.id);
  const train = useMutation({
    mutationFn: () =>
      answer(client.POST("/api/v1/projects/{project_id}/learning/train/", inProject(project.id))),
    onSettled: useRefresh(project.id),
  });
  const { current, latest, training } = learning ?? {};
  const isManager = may(project, "manager");
  const terms = terminologiesSuggested(project);
  const failed = training?.state === "failed" ? training.error : null;
  return (
    <section className="card stack" aria-label="Model">
      <div className="spread">
        <h2>Model</h2>
        {isManager && (
          <button
            disabled={!project.documents.accepted || train.isPending || isActive(training)}
            onClick={() => train.mutate()}
          >
            Train
          </button>
        )}
      </div>
      <Failure error={train.error} />
      {learning?.device_notice && isManager && (
        <Notice tone="warning">{learning.device_notice}</Notice>
      )}
      {failed && <Notice tone="error">{failed}</Notice>}
      {isActive(training) ? (
        <JobProgress projectId={project.id} job={training} title="Training" />
      ) : (
        learning &&
        !current && (
          <p className="quiet small">
            There is no model yet. {terms && `Terms of ${terms} are suggested meanwhile. `}
            {firstModel(learning)}{" "}
            {brief && isManager && (
              <Link href={`/projects/${project.id}/learning`}>Or start from another model.</Link>
            )}
          </p>
        )
      )}
      {current && latest && !latest.was_promoted && !latest.is_current && (
        <Notice tone="warning">
          Version {latest.number} is not used. {latest.verdict} Version {current.number} stays in
          use.
        </Notice>
      )}
      {current && <VersionScores version={current} isDemo={project.is_demo} brief={brief} />}
      {learning && current && (
        <UnreadDocuments projectId={project.id} learning={learning} isManager={isManager}>
          <SuggestionProgress projectId={project.id} learning={learning} isManager={isManager} />
        </UnreadDocuments>
      )}
      {current && !isActive(training) && !!learning?.documents_until_training && (
        <p className="quiet small">
          It trains again after {count(learning.documents_until_training, "more accepted document")}
          .
        </p>
      )}
      <TermIndexing project={project} />
      {learning && isManager && !brief && (
        <ModelSettings projectId={project.id} saved={learning.settings} />
      )}
    </section>
  );
}
