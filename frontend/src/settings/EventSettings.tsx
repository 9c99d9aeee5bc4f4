/** The labels whose mentions trigger events, and those events' roles. */
import { answer, client, inProject, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { AddForm } from "./AddForm";
import { inWords, LabelChoice } from "./LabelChoice";
import { Removal } from "./Removal";
import { Rename } from "./Rename";
import { eventCalls, labelCalls } from "./schemeApi";
import { Check, Setting, TypeList } from "./TypeList";
import { useChanges } from "./useChanges";

type Project = Schema["Project"];
interface Props {
  project: Project;
  type: Schema["EventType"] & { id: number };
}

function eventsOf({ labels, events }: Pick<Project, "labels" | "events">) {
  const ids = new Map(labels.map(({ name, id }) => [name, id]));
  return events.map((type) => ({ ...type, id: ids.get(type.label) ?? 0 }));
}

export function EventSettings({ project }: { project: Project }) {
  const types = eventsOf(project);
  const add = async (label: string) => {
    const scheme = await answer(
      client.POST("/api/v1/projects/{project_id}/events/", {
        ...inProject(project.id),
        body: { label },
      }),
    );
    return eventsOf(scheme).find((type) => !types.some(({ id }) => id === type.id))?.id;
  };
  return (
    <TypeList
      title="Events"
      about="An event joins several mentions to a trigger by roles, such as a stop with its drug and its reason."
      types={types}
      line={({ id, label, roles }) => ({
        id,
        name: label,
        summary: roles.map((x) => `${x.name}: ${inWords(x.takes)}`).join(" · ") || "no roles",
      })}
      settings={(type) => <OneEvent project={project} type={type} />}
      adding={(open) => (
        <AddForm
          projectId={project.id}
          title="New event"
          placeholder="New event: the label of its trigger"
          among={project.labels
            .filter((label) => !types.some(({ id }) => id === label.id))
            .map(({ name }) => name)}
          send={(label) => add(label).then(open)}
        />
      )}
    />
  );
}

function OneEvent({ project, type }: Props) {
  const calls = eventCalls(project.id, type.id);
  const label = labelCalls(project.id, type.id);
  return (
    <>
      <Setting title="Name">
        <Rename
          projectId={project.id}
          of={`the event ${type.label}`}
          name={type.label}
          send={(name) => label.change({ name })}
        />
        <Removal
          projectId={project.id}
          noun="event"
          name={type.label}
          usage={calls.usage}
          remove={calls.remove}
          besides="The label and its mentions stay."
          heirs={eventsOf(project)
            .filter(({ id }) => id !== type.id)
            .map((x) => ({ name: x.label, usage: label.usage, merge: () => label.merge(x.id) }))}
        />
      </Setting>
      {type.roles.map((role) => (
        <OneRole key={role.name} project={project} type={type} role={role} />
      ))}
      <Setting title="New role">
        <div className="stack tight">
          <AddForm
            projectId={project.id}
            title={`New role of ${type.label}`}
            placeholder="Such as Drug or Reason"
            send={calls.roles.add}
          />
        </div>
      </Setting>
    </>
  );
}

function OneRole({ project, type, role }: Props & { role: Schema["EventRole"] }) {
  const calls = eventCalls(project.id, type.id).roles;
  const send = (changes: Partial<typeof role>) => calls.change({ role: role.name, ...changes });
  const { shown, change, error } = useChanges(project.id, role, send);
  return (
    <div className="stack tight role">
      <Setting title="Role">
        <Rename
          projectId={project.id}
          of={`the role ${role.name} of ${type.label}`}
          name={role.name}
          send={(name) => send({ name })}
        />
        <Check
          title="Required"
          isOn={shown.is_required}
          onChange={(is_required) => change({ is_required })}
        />
        <Check
          title="May repeat"
          isOn={shown.is_repeated}
          onChange={(is_repeated) => change({ is_repeated })}
        />
        <Removal
          projectId={project.id}
          noun="role"
          name={role.name}
          usage={() => calls.usage(role.name)}
          remove={() => calls.remove(role.name)}
          heirs={type.roles
            .filter((other) => other !== role)
            .map(({ name }) => ({ name, merge: () => calls.merge(role.name, name) }))}
        />
      </Setting>
      <LabelChoice
        title="Takes"
        project={project}
        chosen={shown.takes}
        onChange={(takes) => change({ takes })}
      />
      <Failure error={error} />
    </div>
  );
}
