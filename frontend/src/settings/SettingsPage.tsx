/** A project's labels, terminologies, attributes and guideline. */
import { ProjectFrame } from "../projects/ProjectFrame";
import { AttributeSettings } from "./AttributeSettings";
import { CodingSettings } from "./CodingSettings";
import { DeleteProject } from "./DeleteProject";
import { GuidelineSettings } from "./GuidelineSettings";
import { IdentifierSettings } from "./IdentifierSettings";
import { LabelSettings } from "./LabelSettings";

export function SettingsPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Settings">
      {(project) => (
        <div className="columns">
          <div className="stack">
            <LabelSettings project={project} />
            <CodingSettings project={project} />
            <GuidelineSettings project={project} />
          </div>
          <div className="stack">
            <AttributeSettings project={project} />
            <IdentifierSettings project={project} />
            <DeleteProject project={project} />
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}
