/** A project's scheme, terminologies, guideline and metadata. */
import { ProjectFrame } from "../projects/ProjectFrame";
import { AttributeSettings } from "./AttributeSettings";
import { CodingSettings } from "./CodingSettings";
import { EventSettings } from "./EventSettings";
import { FieldSettings } from "./FieldSettings";
import { GuidelineSettings } from "./GuidelineSettings";
import { IdentifierSettings } from "./IdentifierSettings";
import { IdentifyingLabels } from "./IdentifyingLabels";
import { LabelSettings } from "./LabelSettings";
import { ProjectSettings } from "./ProjectSettings";
import { RelationSettings } from "./RelationSettings";
import "../styles/scheme.css";

export function SettingsPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Scheme">
      {(project) => (
        <div className="columns">
          <div className="stack">
            <LabelSettings project={project} />
            <AttributeSettings project={project} />
            <RelationSettings project={project} />
            <EventSettings project={project} />
            <FieldSettings project={project} />
            <CodingSettings project={project} />
            <GuidelineSettings project={project} />
          </div>
          <div className="stack">
            <IdentifierSettings project={project} />
            <IdentifyingLabels project={project} />
            <ProjectSettings project={project} />
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}
