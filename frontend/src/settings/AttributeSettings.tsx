/** The attributes that mentions may have. */
import { answer, client, inProject, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { AddForm } from "./AddForm";
import { inWords, LabelChoice } from "./LabelChoice";
import { type Heir, Removal, withAQuestion } from "./Removal";
import { Rename } from "./Rename";
import { attributeCalls } from "./schemeApi";
import { Check, newest, Setting, TypeList } from "./TypeList";
import { useChanges } from "./useChanges";
import { ValueSettings } from "./ValueSettings";

type Project = Schema["Project"];

export function AttributeSettings({ project }: { project: Project }) {
  const add = (name: string, values: string[]) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/attributes/", {
        ...inProject(project.id),
        body: { name, values },
      }),
    );
  return (
    <TypeList
      title="Attributes"
      about="An attribute says something of a mention, such as its assertion or its severity."
      types={project.attributes}
      line={({ id, name, values, applies_to, is_required }) => ({
        id,
        name,
        summary: `${values.join(", ") || "on or off"} · for ${inWords(applies_to)}`,
        isRequired: is_required,
      })}
      settings={(type) => <OneAttribute project={project} type={type} />}
      adding={(open) => (
        <AddForm
          projectId={project.id}
          title="New attribute"
          values="Its values, unless it is on or off"
          send={(name, values) => add(name, values).then((all) => open(newest(all)))}
        />
      )}
    />
  );
}

function OneAttribute({ project, type }: { project: Project; type: Schema["Attribute"] }) {
  const calls = attributeCalls(project.id, type.id);
  const { shown, change, error } = useChanges(project.id, type, calls.change);
  const isFlag = type.values.length === 0;
  const heir = (name: string, id: number, value?: string): Heir => ({
    name,
    usage: () => calls.usage(id, value),
    merge: () => calls.merge(id, value),
  });
  const heirs = project.attributes.flatMap(({ id, name, values }) => {
    if (id === type.id || (!isFlag && values.length === 0)) return [];
    if (!isFlag || values.length === 0) return [heir(name, id)];
    return values.map((value) => heir(`${name}: ${value}`, id, value));
  });
  return (
    <>
      <Setting title="Name">
        <Rename
          projectId={project.id}
          of={`the attribute ${type.name}`}
          name={type.name}
          send={(name) => calls.change({ name })}
        />
        <Removal
          projectId={project.id}
          noun="attribute"
          name={type.name}
          usage={() => calls.usage()}
          remove={calls.remove}
          heirs={heirs}
          conflicts={withAQuestion}
        />
      </Setting>
      <LabelChoice
        title="For"
        project={project}
        chosen={shown.applies_to}
        onChange={(applies_to) => change({ applies_to })}
      />
      <ValueSettings projectId={project.id} type={type} calls={calls.values} />
      <Setting title="Default">
        <select
          aria-label="The value that a new mention gets"
          value={type.options.findIndex(({ value }) => value === shown.default)}
          onChange={(e) => change({ default: type.options[Number(e.target.value)]?.value ?? null })}
        >
          <option value={-1}>{isFlag ? "Off" : "None"}</option>
          {type.options.map(({ value }, at) => (
            <option key={value} value={at}>
              {value || "On"}
            </option>
          ))}
        </select>
        {!isFlag && (
          <Check
            title="Required before a document is accepted"
            isOn={shown.is_required}
            onChange={(is_required) => change({ is_required })}
          />
        )}
      </Setting>
      <Failure error={error} />
    </>
  );
}
