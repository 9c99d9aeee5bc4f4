/** The model's versions, and when it trains. */
import { ProjectFrame } from "../projects/ProjectFrame";
import { ModelCard } from "./ModelCard";
import { TriggersCard } from "./TriggersCard";
import { Versions } from "./Versions";

export function LearningPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Learning">
      {(project) => (
        <div className="columns">
          <div className="stack">
            <Versions projectId={projectId} />
            <TriggersCard projectId={projectId} />
          </div>
          <ModelCard project={project} />
        </div>
      )}
    </ProjectFrame>
  );
}
