/** Deleting the whole project. */
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { count } from "../shell/wording";

export function DeleteProject({ project }: { project: Schema["Project"] }) {
  const [name, setName] = useState<string | null>(null);
  const { open, accepted, skipped } = project.documents;
  const act = async () => {
    const body = { name: name ?? "" };
    await answer(
      client.POST("/api/v1/projects/{project_id}/deletion/", { ...inProject(project.id), body }),
    );
    location.assign("/"); // a new page, which has none of its text in memory
  };
  return (
    <>
      <button onClick={() => setName("")}>Delete…</button>
      {name !== null && (
        <Confirm
          title={`Delete ${project.name}?`}
          verb="Delete the project"
          isReady={name.trim() === project.name}
          act={act}
          onClose={() => setName(null)}
        >
          <p>
            Its {count(open + accepted + skipped, "document")}, everyone’s work, its history and its
            models go for good. The audit log, backups and exported files stay.
          </p>
          <label>
            Type its name
            <input data-first value={name} onChange={({ target }) => setName(target.value)} />
          </label>
        </Confirm>
      )}
    </>
  );
}
