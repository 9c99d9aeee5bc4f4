/** Renaming, colouring, keying and merging labels. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Dialog } from "../shell/Dialog";
import { Form } from "../shell/Form";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { NewLabel } from "./NewLabel";

type Label = Schema["Label"];
interface Props {
  project: Schema["Project"];
  label: Label;
}

const pathOf = ({ project, label }: Props) => ({
  params: { path: { project_id: project.id, label_id: label.id } },
});

export function LabelSettings({ project }: { project: Schema["Project"] }) {
  return (
    <section className="card stack" aria-label="Labels">
      <h2>Labels</h2>
      <p className="quiet small">
        {project.labels.length
          ? "A new name reaches every annotation, suggestion and export. No retraining is needed."
          : "Add one before you annotate."}
      </p>
      {project.labels.map((label) => (
        <LabelRow key={JSON.stringify(label)} project={project} label={label} />
      ))}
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

function LabelRow(props: Props) {
  const { project, label } = props;
  const [changes, setChanges] = useDraft<Schema["PatchedLabelChangeRequest"]>(
    JSON.stringify(label),
    {},
  );
  const [isMerging, setMerging] = useState(false);
  const { name, colour, key } = { ...label, ...changes };
  const refresh = useRefresh(project.id);
  const save = useMutation({
    mutationFn: () =>
      answer(
        client.PATCH("/api/v1/projects/{project_id}/labels/{label_id}/", {
          ...pathOf(props),
          body: changes,
        }),
      ),
    onSuccess: () => refresh().then(() => setChanges({})),
  });
  const isChanged = name !== label.name || colour !== label.colour || key !== label.key;
  return (
    <>
      <Form className="label-row" aria-label={label.name} onSend={() => save.mutate()}>
        <input
          type="color"
          aria-label="Colour"
          value={asHex(colour)}
          onChange={(event) => setChanges({ ...changes, colour: event.target.value })}
        />
        <input
          required
          aria-label="Name"
          value={name}
          onChange={(event) => setChanges({ ...changes, name: event.target.value })}
        />
        <input
          aria-label="Key"
          title="Key"
          placeholder="Key"
          value={key}
          onChange={(e) => setChanges({ ...changes, key: e.target.value.slice(-1).toUpperCase() })}
        />
        <button className={isChanged ? "primary" : ""} disabled={!isChanged || save.isPending}>
          Save
        </button>
        <button type="button" disabled={project.labels.length < 2} onClick={() => setMerging(true)}>
          Merge…
        </button>
      </Form>
      <Failure error={save.error} />
      {isMerging && <MergeDialog {...props} onClose={() => setMerging(false)} />}
    </>
  );
}

function MergeDialog(props: Props & { onClose: () => void }) {
  const { project, label, onClose } = props;
  const [into, setInto] = useState("");
  const refresh = useRefresh(project.id);
  const merge = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/labels/{label_id}/merge/", {
          ...pathOf(props),
          body: { into: Number(into) },
        }),
      ),
    onSuccess: refresh,
  });
  return (
    <Dialog title={`Merge ${label.name}`} onClose={onClose}>
      <p>
        Every mention labelled <LabelChip name={label.name} colour={label.colour} /> gets the label
        that you choose, in everyone’s work. <strong>This can’t be undone.</strong>
      </p>
      <Form className="inline" onSend={() => merge.mutate()}>
        <select
          data-first
          required
          aria-label="Into"
          value={into}
          onChange={(e) => setInto(e.target.value)}
        >
          <option value="">Choose a label</option>
          {project.labels
            .filter(({ id }) => id !== label.id)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </select>
        <button className="primary" disabled={merge.isPending}>
          Merge
        </button>
      </Form>
      <Failure error={merge.error} />
    </Dialog>
  );
}
