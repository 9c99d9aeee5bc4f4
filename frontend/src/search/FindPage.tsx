/** Finding a phrase across the project, to label it. */
import { useState } from "react";
import { useSearchParams } from "wouter";
import type { Schema } from "../api/client";
import { Form } from "../shell/Form";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Labellings } from "./Labellings";
import { Matches } from "./Matches";

export function FindPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Find">
      {(project) => <Find project={project} />}
    </ProjectFrame>
  );
}

function Find({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const phrase = address.get("phrase")?.trim() ?? "";
  const label =
    project.labels.find(({ name }) => name === address.get("label")) ?? project.labels[0];
  const [typed, setTyped] = useState(phrase);
  if (!label) return <p className="card quiet">Add a label in the settings first.</p>;
  const find = (name: string) => setAddress({ phrase: typed, label: name }, { replace: true });
  return (
    <div className="columns">
      <section className="card stack" aria-label="Find">
        <Form className="inline" onSend={() => find(label.name)}>
          <input
            type="search"
            required
            autoFocus
            aria-label="Phrase"
            placeholder="A word or phrase"
            maxLength={200}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <select
            aria-label="Label"
            className="fitted"
            value={label.name}
            onChange={(e) => find(e.target.value)}
          >
            {project.labels.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <button>Find</button>
        </Form>
        {phrase ? (
          <Matches
            key={`${label.id} ${phrase}`}
            projectId={project.id}
            phrase={phrase}
            label={label}
          />
        ) : (
          <p className="quiet">
            See a phrase in context in every document, and label all or some. Only whole words
            match: “rash” doesn’t find “crash”.
          </p>
        )}
      </section>
      <Labellings projectId={project.id} />
    </div>
  );
}
