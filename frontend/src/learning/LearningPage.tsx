/** How the model is coming along, its versions, and what steers it. */
import { ProjectFrame } from "../projects/ProjectFrame";
import { ForManagers, may } from "../projects/roles";
import { ImportCard } from "./ImportCard";
import { ModelCard } from "./ModelCard";
import { Progress } from "./Progress";
import { QueueCard } from "./QueueCard";
import { TriggersCard } from "./TriggersCard";
import { Versions } from "./Versions";

export function LearningPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Model">
      {(project) => (
        <div className="columns">
          <div className="stack">
            <Progress projectId={projectId} />
            <ForManagers project={project}>
              <QueueCard projectId={projectId} />
              <TriggersCard projectId={projectId} />
            </ForManagers>
            <Versions projectId={projectId} isManager={may(project, "manager")} />
          </div>
          <div className="stack">
            <ModelCard project={project} />
            {may(project, "manager") && <ImportCard projectId={projectId} />}
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}
