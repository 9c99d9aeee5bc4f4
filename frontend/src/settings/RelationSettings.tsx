/** The relations that may link mentions. */
import { answer, client, inProject, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { AddForm } from "./AddForm";
import { inWords, LabelChoice, Toggle, toggled } from "./LabelChoice";
import { Removal, withAQuestion } from "./Removal";
import { Rename } from "./Rename";
import { relationCalls } from "./schemeApi";
import { Check, newest, Setting, TypeList } from "./TypeList";
import { useChanges } from "./useChanges";

type Project = Schema["Project"];
type Relation = Schema["RelationType"];

export function RelationSettings({ project }: { project: Project }) {
  const add = (name: string) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/relations/", {
        ...inProject(project.id),
        body: { name },
      }),
    );
  return (
    <TypeList
      title="Relations"
      about="A relation links one mention to another, such as a reaction to its drug."
      types={project.relations}
      line={(type) => ({ ...type, summary: summaryOf(type), isRequired: type.is_required })}
      settings={(type) => <OneRelation project={project} type={type} />}
      adding={(open) => (
        <AddForm
          projectId={project.id}
          title="New relation"
          send={(name) => add(name).then(({ relations }) => open(newest(relations)))}
        />
      )}
    />
  );
}

function summaryOf({ sources, targets, target_fields, is_equivalence }: Relation): string {
  if (is_equivalence) return `an equivalence among ${inWords(sources)}`;
  const fields = target_fields.map((name) => `the field ${name}`);
  return `${inWords(sources)} → ${inWords([...targets, ...fields])}`;
}

function OneRelation({ project, type }: { project: Project; type: Relation }) {
  const calls = relationCalls(project.id, type.id);
  const { shown, change, error } = useChanges(project.id, type, calls.change);
  return (
    <>
      <Setting title="Name">
        <Rename
          projectId={project.id}
          of={`the relation ${type.name}`}
          name={type.name}
          send={(name) => calls.change({ name })}
        />
        <Removal
          projectId={project.id}
          noun="relation"
          name={type.name}
          usage={() => calls.usage()}
          remove={calls.remove}
          heirs={project.relations
            .filter(
              ({ id, is_equivalence }) => id !== type.id && is_equivalence === type.is_equivalence,
            )
            .map(({ id, name }) => ({
              name,
              usage: () => calls.usage(id),
              merge: () => calls.merge(id),
            }))}
          conflicts={withAQuestion}
        />
      </Setting>
      <LabelChoice
        title={shown.is_equivalence ? "Among" : "From"}
        project={project}
        chosen={shown.sources}
        onChange={(sources) => change({ sources })}
      />
      {!shown.is_equivalence && (
        <LabelChoice
          title="To"
          project={project}
          chosen={shown.targets}
          onChange={(targets) => change({ targets })}
        >
          {project.document_fields.map(({ name }) => (
            <Toggle
              key={name}
              isOn={shown.target_fields.includes(name)}
              onClick={() => change({ target_fields: toggled(shown.target_fields, name) })}
            >
              the field {name}
            </Toggle>
          ))}
        </LabelChoice>
      )}
      <Setting title="Rules">
        <Check
          title="Required of each mention that it can start from"
          isOn={shown.is_required}
          onChange={(is_required) => change({ is_required })}
        />
        <Check
          title="An equivalence, with no direction"
          isOn={shown.is_equivalence}
          onChange={(is_equivalence) => change({ is_equivalence })}
        />
      </Setting>
      <Failure error={error} />
    </>
  );
}
