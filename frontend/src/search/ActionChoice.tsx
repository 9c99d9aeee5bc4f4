/** Choosing what to do to the ticked mentions. */
import { useState } from "react";
import type { Schema } from "../api/client";
import { useUsedTerminologies } from "../projects/choices";
import { Dialog } from "../shell/Dialog";
import { Form } from "../shell/Form";
import { count } from "../shell/wording";
import { ConceptSearch } from "../terminology/ConceptSearch";

export type Action = Omit<Schema["MentionChangeRequest"], "id" | "query">;
interface Props {
  project: Schema["Project"];
  ticked: number;
  isBusy: boolean;
  onAct: (action: Action) => void;
}

const VERBS: Record<Action["action"], string> = {
  relabel: "Relabel",
  attribute: "Change",
  code: "Choose the code for",
  remove: "Remove",
  send_back: "Send back",
};

export function ActionChoice({ project, ticked, isBusy, onAct }: Props) {
  const terminologies = useUsedTerminologies(project).flatMap(({ loaded }) => loaded ?? []);
  const [chosen, setChosen] = useState("");
  const [question, setQuestion] = useState("");
  const [isPicking, setPicking] = useState(false);
  const action = chosen ? (JSON.parse(chosen) as Action) : undefined;
  const terminology = terminologies.find(({ id }) => id === action?.terminology);
  const option = (title: string, value: Action) => (
    <option key={title} value={JSON.stringify(value)}>
      {title}
    </option>
  );
  const send = () => {
    if (terminology) setPicking(true);
    else if (action) onAct({ ...action, question: question.trim() || undefined });
  };
  return (
    <>
      <Form className="inline" aria-label="Change the ticked mentions" onSend={send}>
        <select aria-label="Change" value={chosen} onChange={(e) => setChosen(e.target.value)}>
          <option value="">Choose a change…</option>
          {option("Send back for another look", { action: "send_back" })}
          {option("Remove", { action: "remove" })}
          {terminologies.map(({ id, name }) =>
            option(`Give a code of ${name}`, { action: "code", terminology: id }),
          )}
          <optgroup label="Label">
            {project.labels.map(({ id, name }) =>
              option(`Relabel as ${name}`, { action: "relabel", label: id }),
            )}
          </optgroup>
          {project.attributes.map(({ id: attribute, name, options }) => (
            <optgroup key={attribute} label={name}>
              {options.map(({ value }) =>
                option(`Set ${name}${value && `: ${value}`}`, {
                  action: "attribute",
                  attribute,
                  value,
                }),
              )}
              {option(`Take away ${name}`, { action: "attribute", attribute, value: null })}
            </optgroup>
          ))}
        </select>
        {action?.action === "send_back" && (
          <input
            aria-label="What to look at"
            placeholder="What to look at"
            value={question}
            onChange={({ target }) => setQuestion(target.value)}
          />
        )}
        <button className="primary" disabled={!ticked || !action || isBusy}>
          {VERBS[action?.action ?? "attribute"]} {count(ticked, "mention")}
        </button>
      </Form>
      {action?.action === "send_back" && (
        <p className="quiet small">
          Each gets a flag, and its document is reopened. One that a colleague finished then waits
          for a reviewer.
        </p>
      )}
      {action?.action === "remove" && (
        <p className="quiet small">
          An accepted document that is left with no mention is reopened.
        </p>
      )}
      {isPicking && action && terminology && (
        <Dialog
          title={`A code for ${count(ticked, "mention")}`}
          onClose={() => setPicking(false)}
          wide
        >
          <p className="quiet small">It replaces their other codes of {terminology.name}.</p>
          <ConceptSearch
            terminology={terminology}
            picking={{
              branch: "",
              candidates: async () => [],
              take: ({ code }) => {
                setPicking(false);
                onAct({ ...action, code });
              },
            }}
          />
        </Dialog>
      )}
    </>
  );
}
