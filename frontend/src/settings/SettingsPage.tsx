/** A project's labels, attributes and guideline. */
import { ProjectFrame } from "../projects/ProjectFrame";
import { AttributeSettings } from "./AttributeSettings";
import { GuidelineSettings } from "./GuidelineSettings";
import { LabelSettings } from "./LabelSettings";

export function SettingsPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Settings">
      {(project) => (
        <div className="columns">
          <div className="stack">
            <LabelSettings project={project} />
            <GuidelineSettings project={project} />
          </div>
          <AttributeSettings project={project} />
        </div>
      )}
    </ProjectFrame>
  );
}
