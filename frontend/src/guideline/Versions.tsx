/** The list of the guideline's versions, each of which opens to its changes or its text. */
import { useState } from "react";
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { count, moment } from "../shell/wording";
import { useVersions } from "./queries";
import { Version } from "./Version";

export function Versions({ project }: { project: Schema["Project"] }) {
  const { data, error } = useVersions(project);
  if (!data) return <Failure error={error} />;
  return (
    <ul className="guideline-versions small" aria-label="Versions of the guideline">
      {data.map((version) => (
        <Row key={version.number} projectId={project.id} version={version} />
      ))}
    </ul>
  );
}

function Row({ projectId, version }: { projectId: number; version: Schema["ListedGuideline"] }) {
  const { number, author, saved_at, documents } = version;
  const [shown, setShown] = useState<string | null>(null);
  const toggle = (what: string) => (
    <button aria-pressed={shown === what} onClick={() => setShown(shown === what ? null : what)}>
      {what}
    </button>
  );
  return (
    <li className="stack tight" aria-label={`Version ${number}`}>
      <div className="spread">
        <span>
          <strong>Version {number}</strong>{" "}
          <span className="quiet">{[moment(saved_at), author].filter(Boolean).join(" · ")}</span>
        </span>
        <span className="wrap">
          {documents > 0 && (
            <Link href={`/projects/${projectId}?guideline=${number}`}>
              {count(documents, "document")}
            </Link>
          )}
          {number > 1 && toggle("Changes")}
          {toggle("Text")}
        </span>
      </div>
      {shown && (
        <Version {...{ projectId, number }} since={number - 1} showsChanges={shown === "Changes"} />
      )}
    </li>
  );
}
