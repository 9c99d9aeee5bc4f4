/** The guideline beside the text. It takes no keys, so the editor's go on working. */
import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { may } from "../projects/roles";
import { Version } from "./Version";

interface Props {
  project: Schema["Project"];
  /** The version that the open document was accepted under, or 0. */
  acceptedUnder: number;
  onClose: () => void;
}

export function GuidelinePanel({ project, acceptedUnder, onClose }: Props) {
  const current = project.guideline_version;
  const [chosen, setChosen] = useState(0);
  const [wantsChanges, setWantsChanges] = useState(false);
  // A colleague may have changed it since this page was opened.
  const queries = useQueryClient();
  useEffect(() => {
    void queries.invalidateQueries({ queryKey: [project.id, "project"] });
  }, [queries, project.id]);
  const number = chosen || current;
  const since = acceptedUnder > 0 && acceptedUnder < number ? acceptedUnder : number - 1;
  const showsChanges = wantsChanges && since > 0;
  return (
    <section className="guideline-panel" aria-label="Guideline">
      <div className="spread">
        <h2>Guideline</h2>
        {current > 1 && (
          <select
            className="small"
            aria-label="Version of the guideline"
            value={number}
            onChange={({ target }) => {
              setChosen(Number(target.value) === current ? 0 : Number(target.value));
              target.blur(); // or the editor's arrows would choose further versions
            }}
          >
            {Array.from({ length: current }, (_, at) => current - at).map((one) => (
              <option key={one} value={one}>
                Version {one}
                {one === current && ", current"}
              </option>
            ))}
          </select>
        )}
        <button className="small" onClick={onClose}>
          Close
        </button>
      </div>
      {current > 1 && (
        <p className="small quiet">
          {acceptedUnder > 0 && `This document was accepted under version ${acceptedUnder}. `}
          {since > 0 && (
            <button className="plain" onClick={() => setWantsChanges(!wantsChanges)}>
              {showsChanges ? "Show the whole text" : `What changed since version ${since}`}
            </button>
          )}
        </p>
      )}
      {current ? (
        <div className="guideline-text" tabIndex={0}>
          <Version projectId={project.id} {...{ number, since, showsChanges }} />
        </div>
      ) : (
        <p className="quiet">
          This project has no guideline yet. One helps everyone to mark alike.
        </p>
      )}
      {may(project, "manager") && (
        <Link href={`/projects/${project.id}/settings`} className="small">
          {current ? "Edit it" : "Write one"} in the settings
        </Link>
      )}
    </section>
  );
}
