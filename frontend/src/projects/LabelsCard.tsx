/** A project's labels with their keys, and the attributes that its annotation.conf declares. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";

export function splitLabels(typed: string): string[] {
  return typed.split(/[,;]/).filter((name) => name.trim());
}

export function LabelsCard({ project }: { project: Schema["Project"] }) {
  const [typed, setTyped] = useState("");
  const refresh = useRefresh(project.id);
  const add = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/labels/", {
          ...inProject(project.id),
          body: { labels: splitLabels(typed) },
        }),
      ),
    onSuccess: () => {
      setTyped("");
      return refresh();
    },
  });
  return (
    <section className="card stack" aria-label="Labels">
      <h2>Labels</h2>
      {project.labels.length === 0 && <p className="quiet small">Add one before you annotate.</p>}
      <div className="wrap">
        {project.labels.map(({ name, colour, key }) => (
          <span key={name} className="keyed">
            {key && <kbd>{key}</kbd>}
            <LabelChip name={name} colour={colour} />
          </span>
        ))}
      </div>
      {project.attributes.length > 0 && (
        <p className="quiet small">
          Attributes:{" "}
          {project.attributes
            .map(({ name, values }) => (values.length ? `${name} (${values.join(", ")})` : name))
            .join("; ")}
        </p>
      )}
      <form
        className="inline"
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate();
        }}
      >
        <input
          required
          aria-label="New label"
          placeholder="New label"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button>Add</button>
      </form>
      <Failure error={add.error} />
    </section>
  );
}
