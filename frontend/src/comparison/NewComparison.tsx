/** Choosing what to compare. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { type System, SYSTEMS } from "../learning/systems";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

const NAMES = Object.keys(SYSTEMS) as System[];

export function NewComparison({
  project,
  hasScores,
}: {
  project: Schema["Project"];
  hasScores: boolean;
}) {
  const [systems, setSystems] = useState<System[]>(["transition", "bio-extension", "crf"]);
  const [folds, setFolds] = useState(0);
  const [label, setLabel] = useState("");
  const [isFrozen, setFrozen] = useState(false);
  const body = {
    systems,
    folds,
    preset: isFrozen ? ("paper" as const) : undefined,
    labels: label ? [label] : [],
  };
  const start = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/comparison/", {
          ...inProject(project.id),
          body,
        }),
      ),
    onSettled: useRefresh(project.id),
  });
  const toggle = (name: System) =>
    setSystems(NAMES.filter((x) => systems.includes(x) !== (x === name)));
  return (
    <Form className="card stack" aria-label="New comparison" onSend={start.mutate}>
      <h2>New comparison</h2>
      <div className="stack tight small">
        {NAMES.map((name) => (
          <label key={name} className="check">
            <input type="checkbox" checked={systems.includes(name)} onChange={() => toggle(name)} />
            <span>
              {SYSTEMS[name][0]}{" "}
              <span className="quiet">
                ({name}): {SYSTEMS[name][1]}
              </span>
            </span>
          </label>
        ))}
      </div>
      <label>
        Scored
        <select value={folds} onChange={({ target }) => setFolds(Number(target.value))}>
          <option value={0}>On the documents set aside for testing</option>
          {[2, 3, 5, 10].map((k) => (
            <option key={k} value={k}>
              On all documents, in {k} rounds
            </option>
          ))}
        </select>
      </label>
      <label>
        Labels
        <select value={label} onChange={({ target }) => setLabel(target.value)}>
          <option value="">All</option>
          {project.labels.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label className="check small">
        <input type="checkbox" checked={isFrozen} onChange={() => setFrozen(!isFrozen)} />
        Like for like: Suture’s own method may not adapt its language model either
      </label>
      <Failure error={start.error} />
      <button
        className="primary"
        disabled={start.isPending || !project.documents.accepted || (hasScores && !systems.length)}
      >
        {systems.length || hasScores ? "Compare" : "Describe the corpus"}
      </button>
      <p className="quiet small">
        {!project.documents.accepted
          ? "It needs accepted documents."
          : systems.length > 0 &&
            `That is ${count(systems.length * (folds || 1), "training")}, of some minutes each. It replaces the last comparison.`}
      </p>
    </Form>
  );
}
