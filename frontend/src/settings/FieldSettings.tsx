/** The fields that are said of a whole document. */
import { answer, client, inProject, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";
import { AddForm } from "./AddForm";
import { useColumns } from "./IdentifierSettings";
import { Removal } from "./Removal";
import { Rename } from "./Rename";
import { fieldCalls } from "./schemeApi";
import { Check, newest, Setting, TypeList } from "./TypeList";
import { useChanges } from "./useChanges";
import { ValueSettings } from "./ValueSettings";

type Project = Schema["Project"];

export function FieldSettings({ project }: { project: Project }) {
  const add = (name: string, values: string[]) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/fields/", {
        ...inProject(project.id),
        body: { name, values },
      }),
    );
  return (
    <TypeList
      title="Document fields"
      about="A field says something of a whole document, such as its suspect drug. A relation may point at one."
      types={project.document_fields}
      line={({ id, name, values, column, is_required }) => ({
        id,
        name,
        summary: (values.join(", ") || "free text") + (column && ` · from the column ${column}`),
        isRequired: is_required,
      })}
      settings={(type) => <OneField project={project} type={type} />}
      adding={(open) => (
        <AddForm
          projectId={project.id}
          title="New field"
          values="Listed values, unless it is free text"
          send={(name, values) => add(name, values).then((x) => open(newest(x.document_fields)))}
        />
      )}
    />
  );
}

function OneField({ project, type }: { project: Project; type: Schema["FieldType"] }) {
  const calls = fieldCalls(project.id, type.id);
  const { shown, change, error } = useChanges(project.id, type, calls.change);
  const columns = useColumns(project.id).data ?? [];
  const offered = columns.filter(({ chosen }) => chosen).map(({ key }) => key);
  const isWithheld = columns.some(({ key, chosen }) => key === shown.column && !chosen);
  const conflicts = (amount: number, heir: string) => {
    const isListed = project.document_fields.some((x) => x.name === heir && x.values.length > 0);
    const outcome = isListed ? "Make them agree first." : "There the two texts are joined.";
    return `The two differ in ${count(amount, "document")}. ${outcome}`;
  };
  return (
    <>
      <Setting title="Name">
        <Rename
          projectId={project.id}
          of={`the field ${type.name}`}
          name={type.name}
          send={(name) => calls.change({ name })}
        />
        <Removal
          projectId={project.id}
          noun="field"
          name={type.name}
          usage={() => calls.usage()}
          remove={calls.remove}
          besides="The relations that point at it are among them."
          heirs={project.document_fields
            .filter(({ id, values }) => id !== type.id && (type.values.length || !values.length))
            .map(({ id, name }) => ({
              name,
              usage: () => calls.usage(id),
              merge: () => calls.merge(id),
            }))}
          conflicts={conflicts}
        />
      </Setting>
      <ValueSettings projectId={project.id} type={type} calls={calls.values} />
      <Setting title="Filled from">
        <select
          aria-label="The column of metadata that fills it"
          value={shown.column}
          onChange={(event) => change({ column: event.target.value })}
        >
          <option value="">No column</option>
          {[...new Set([...offered, shown.column])].filter(Boolean).map((key) => (
            <option key={key} value={key}>
              {key === shown.column && isWithheld ? `${key} (withheld, so it fills nothing)` : key}
            </option>
          ))}
        </select>
        <Check
          title="Required before a document is accepted"
          isOn={shown.is_required}
          onChange={(is_required) => change({ is_required })}
        />
      </Setting>
      <Failure error={error} />
    </>
  );
}
