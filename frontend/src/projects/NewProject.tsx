/** The form for a new project, which starts from a template or from another project's scheme. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { splitNames } from "../settings/AddForm";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { type FirstBinding, FirstBindings } from "./FirstBindings";

export function NewProject({ projects }: { projects: Schema["Project"][] }) {
  const [name, setName] = useDraft("name", "");
  const [labels, setLabels] = useDraft("labels", "");
  const [start, setStart] = useDraft("start", "blank");
  const { data: templates = [] } = useQuery({
    queryKey: ["templates"],
    queryFn: () => answer(client.GET("/api/v1/templates/")),
  });
  const template = templates.find((one) => one.name === start);
  const like = projects.find(({ id }) => String(id) === start);
  const brought = template?.labels ?? like?.labels.map((label) => label.name) ?? [];
  const [chosen, setChosen] = useState<FirstBinding[]>([]);
  // A copied project's labels bring their own terminologies.
  const unbound = [...new Set([...(like ? [] : brought), ...splitNames(labels)])];
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: () => {
      const bindings = chosen.filter(({ label }) => unbound.includes(label));
      const body = {
        name,
        labels: splitNames(labels),
        template: template?.name,
        like: like?.id,
        bindings,
      };
      return answer(client.POST("/api/v1/projects/", { body }));
    },
    onSuccess: (project) => {
      setName("");
      setLabels("");
      setStart("blank");
      navigate(`/projects/${project.id}`);
    },
  });
  return (
    <Form className="card stack" onSend={() => create.mutate()}>
      <h2>New project</h2>
      <label>
        Name
        <input required maxLength={100} value={name} onChange={(e) => setName(e.target.value)} />
      </label>
      <div className="stack tight">
        <label>
          Start from
          <select value={start} onChange={(event) => setStart(event.target.value)}>
            <optgroup label="A template">
              {templates.map((one) => (
                <option key={one.name} value={one.name}>
                  {one.title}
                </option>
              ))}
            </optgroup>
            {projects.length > 0 && (
              <optgroup label="The scheme of a project">
                {projects.map((project) => (
                  <option key={project.id} value={project.id}>
                    {project.name}
                  </option>
                ))}
              </optgroup>
            )}
          </select>
        </label>
        <p className="quiet small breakable">
          {template?.description ?? (like && "A copy of its scheme, with no documents.")}{" "}
          {brought.length > 0 &&
            `Labels: ${brought.slice(0, 12).join(", ")}${brought.length > 12 ? ", …" : "."}`}
        </p>
      </div>
      <label>
        {brought.length > 0 ? "Further labels" : "Labels"}
        <input
          placeholder={brought.length > 0 ? "Separated by commas" : "Drug, ADR, Disease"}
          value={labels}
          onChange={(event) => setLabels(event.target.value)}
        />
      </label>
      <FirstBindings labels={unbound} chosen={chosen} onChange={setChosen} />
      <Failure error={create.error} />
      <button
        className="primary"
        disabled={create.isPending || (start !== "blank" && !template && !like)}
      >
        Create project
      </button>
    </Form>
  );
}
