/** Why a document has no suggestions, or not the newest. */
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { isActive, useLearning, useProject } from "../../api/queries";
import { firstModel } from "../../learning/ModelCard";
import { terminologiesSuggested } from "../../learning/TermIndexing";
import { JobProgress } from "../../shell/JobProgress";
import { Notice } from "../../shell/Notice";

interface Props {
  projectId: number;
  document: Schema["Document"];
  readiness: Schema["Document"]["details_state"];
  /** Given when suggestions have arrived that are not on the page. */
  onShow: (() => void) | false;
}

export function SuggestionsNotice({ projectId, document, readiness, onShow }: Props) {
  if (onShow) {
    return (
      <Notice>
        New suggestions have arrived. <button onClick={onShow}>Show them</button>
      </Notice>
    );
  }
  switch (document.suggestions_state) {
    case "ready":
      return (
        readiness === "waiting_for_worker" && (
          <Notice tone="warning">
            Mentions that you draw get no attributes or links from the model: no worker is running.
            You can go on annotating.
          </Notice>
        )
      );
    case "blind":
      return null;
    case "no_model":
      return <FirstModel projectId={projectId} />;
    case "coming":
      return (
        <Notice>
          {document.suggestions.length ? "Newer suggestions" : "Suggestions"} are on their way.
        </Notice>
      );
    case "waiting_for_worker":
      return (
        <Notice tone="warning">
          Suggestions are waiting: no worker is running. You can go on annotating.
        </Notice>
      );
    case "failed":
      return (
        <Notice tone="warning">
          The model could not read this document, so any suggestions here are only phrases that were
          accepted before. <Link href={`/projects/${projectId}`}>The project’s page says why.</Link>
        </Notice>
      );
    case "stopped":
      return (
        <Notice tone="warning">
          Suggestions are waiting: pre-annotation was stopped.{" "}
          <Link href={`/projects/${projectId}`}>A manager resumes it on the project’s page.</Link>
        </Notice>
      );
  }
}

function FirstModel({ projectId }: { projectId: number }) {
  const learning = useLearning(projectId).data;
  const project = useProject(projectId).data;
  const [training, terms] = [learning?.training, project && terminologiesSuggested(project)];
  if (!isActive(training)) {
    return (
      <p className="quiet small">
        For now, {terms && `terms of ${terms} and `}phrases that you have accepted are suggested.{" "}
        {learning && firstModel(learning)}
      </p>
    );
  }
  return (
    <div className="card stack tight">
      <p className="small">The first model is training. You can go on meanwhile.</p>
      <JobProgress projectId={projectId} job={training} title="Training" />
    </div>
  );
}
