/** Renaming, colouring, keying, merging and deleting labels. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { count } from "../shell/wording";
import { NewLabel } from "./NewLabel";
import { Removal } from "./Removal";
import { labelCalls } from "./schemeApi";

const MOST_UNFILTERED = 12;

export function LabelSettings({ project }: { project: Schema["Project"] }) {
  const [sought, setSought] = useState("");
  const isLong = project.labels.length > MOST_UNFILTERED;
  const shown = project.labels.filter(
    ({ name }) => !isLong || name.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  return (
    <section className="card stack tight scheme" aria-label="Labels">
      <div className="spread">
        <h2>Labels</h2>
        {isLong && (
          <input
            type="search"
            aria-label="Find a label"
            placeholder={`Find among ${count(project.labels.length, "label")}`}
            value={sought}
            onChange={(event) => setSought(event.target.value)}
          />
        )}
      </div>
      <p className="quiet small">
        {project.labels.length
          ? "A new name reaches every annotation, suggestion and export. No retraining is needed."
          : "Add one before you annotate."}
      </p>
      <div className={isLong ? "label-rows long" : "label-rows"}>
        {shown.map((label) => (
          <LabelRow key={JSON.stringify(label)} project={project} label={label} />
        ))}
        {isLong && shown.length === 0 && <p className="quiet">No label has that in its name.</p>}
      </div>
      <NewLabel projectId={project.id} />
    </section>
  );
}

/** A colour input takes only #rrggbb, and a visual.conf may say "lightgreen". */
function asHex(colour: string): string {
  const context = document.createElement("canvas").getContext("2d");
  if (context) context.fillStyle = colour;
  return String(context?.fillStyle ?? "#808080");
}

function LabelRow({ project, label }: { project: Schema["Project"]; label: Schema["Label"] }) {
  const [changes, setChanges] = useDraft<Schema["PatchedLabelChangeRequest"]>(
    JSON.stringify(label),
    {},
  );
  const shown = { ...label, ...changes };
  const calls = labelCalls(project.id, label.id);
  const refresh = useRefresh(project.id);
  const save = useMutation({
    mutationFn: () => calls.change(changes),
    onSuccess: () => refresh().then(() => setChanges({})),
  });
  const isChanged = JSON.stringify(shown) !== JSON.stringify(label);
  return (
    <div className="label-row">
      <Form aria-label={label.name} onSend={() => save.mutate()}>
        <input
          type="color"
          aria-label="Colour"
          value={asHex(shown.colour)}
          onChange={(event) => setChanges({ ...changes, colour: event.target.value })}
        />
        <input
          required
          dir="auto"
          aria-label="Name"
          value={shown.name}
          onChange={(event) => setChanges({ ...changes, name: event.target.value })}
        />
        <input
          dir="auto"
          aria-label="Abbreviation"
          title="The short name on its tags"
          placeholder="Short name"
          value={shown.short_name}
          onChange={(event) => setChanges({ ...changes, short_name: event.target.value })}
        />
        <input
          className="key"
          aria-label="Key"
          title="Key"
          placeholder="Key"
          value={shown.key}
          onChange={(e) => setChanges({ ...changes, key: e.target.value.slice(-1).toUpperCase() })}
        />
        {isChanged && (
          <button className="primary" disabled={save.isPending}>
            Save
          </button>
        )}
      </Form>
      {!isChanged && (
        <Removal
          projectId={project.id}
          noun="label"
          name={label.name}
          usage={calls.usage}
          remove={calls.remove}
          heirs={project.labels
            .filter(({ id }) => id !== label.id)
            .map(({ id, name }) => ({ name, merge: () => calls.merge(id) }))}
        />
      )}
      <Failure error={isChanged ? save.error : null} />
    </div>
  );
}
