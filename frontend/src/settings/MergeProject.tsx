/** Moving all documents and work into another project. */
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { may } from "../projects/roles";
import { useProjects } from "../projects/useProjects";
import { Confirm } from "../shell/Confirm";
import { count } from "../shell/wording";

export function MergeProject({ project }: { project: Schema["Project"] }) {
  const [name, setName] = useState<string | null>(null);
  const [chosen, setChosen] = useState("");
  const others = useProjects().data?.filter((x) => x.id !== project.id && may(x, "manager"));
  const into = others?.find(({ id }) => String(id) === chosen);
  const { open, accepted, skipped } = project.documents;
  const act = async () => {
    const body = { name: name ?? "", into: Number(chosen) };
    await answer(
      client.POST("/api/v1/projects/{project_id}/merge/", { ...inProject(project.id), body }),
    );
    location.assign(`/projects/${chosen}`);
  };
  if (!others?.length) return null;
  return (
    <>
      <button onClick={() => setName("")}>Merge into another…</button>
      {name !== null && (
        <Confirm
          title={`Merge ${project.name} into another project?`}
          verb="Merge the project"
          isReady={!!into && name.trim() === project.name}
          act={act}
          onClose={() => setName(null)}
        >
          <label>
            Into
            <select data-first value={chosen} onChange={(event) => setChosen(event.target.value)}>
              <option value="">Choose a project</option>
              {others.map((other) => (
                <option key={other.id} value={other.id}>
                  {other.name}
                </option>
              ))}
            </select>
          </label>
          <p>
            Its <strong>{count(open + accepted + skipped, "document")}</strong> move there, with
            everyone’s work and its history
            {into && `, and the ${count(into.members, "member")} of ${into.name} can read them`}.
            Labels and types of the same name become one. This project’s models, guideline and load
            reports go for good. Edits that someone has made offline must be sent first.
          </p>
          <label>
            Type this project’s name
            <input value={name} onChange={({ target }) => setName(target.value)} />
          </label>
        </Confirm>
      )}
    </>
  );
}
