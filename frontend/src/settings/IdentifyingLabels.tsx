/** The labels whose mentions a redacted export replaces, and the patterns that suggest them. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure } from "../shell/Notice";
import { labelCalls } from "./schemeApi";
import { useChanges } from "./useChanges";

const PATTERNS: Record<Schema["PatternsEnum"], string> = {
  date: "dates",
  record: "record numbers",
  phone: "telephone numbers",
  email: "e-mail addresses",
  web: "web addresses",
};

export function IdentifyingLabels({ project }: { project: Schema["Project"] }) {
  const add = useMutation({
    mutationFn: async (label: number) => {
      if (label) await labelCalls(project.id, label).change({ is_identifying: true });
      else {
        const sent = { ...inProject(project.id), body: { identifying: true } };
        await answer(client.POST("/api/v1/projects/{project_id}/labels/", sent));
      }
    },
    onSuccess: useRefresh(project.id),
  });
  const [own, others] = [true, false].map((x) =>
    project.labels.filter((y) => y.is_identifying === x),
  );
  return (
    <section className="card stack" aria-label="Identifying labels">
      <h2>Identifying labels</h2>
      <p className="quiet small">
        A redacted export replaces the mentions of these labels. Dates, numbers and addresses can be
        suggested by their shape. Names and places have to be marked by people.
      </p>
      {own?.map((label) => (
        <Identifying key={label.id} projectId={project.id} label={label} />
      ))}
      {!own?.length && (
        <button disabled={add.isPending} onClick={() => add.mutate(0)}>
          Add the usual ones
        </button>
      )}
      {!!others?.length && (
        <select
          aria-label="Make a label identifying"
          value=""
          onChange={({ target }) => add.mutate(Number(target.value))}
        >
          <option value="">Make a label identifying…</option>
          {others.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
      <Failure error={add.error} />
    </section>
  );
}

function Identifying({ projectId, label }: { projectId: number; label: Schema["Label"] }) {
  const { shown, change, error } = useChanges(
    projectId,
    label,
    labelCalls(projectId, label.id).change,
  );
  const suggested = shown.patterns.map((name) => PATTERNS[name]).join(", ");
  return (
    <details className="small">
      <summary>
        <strong>{label.name}</strong> <span className="quiet">{suggested}</span>
      </summary>
      <div className="stack tight">
        {(Object.keys(PATTERNS) as Schema["PatternsEnum"][]).map((name) => {
          const others = shown.patterns.filter((x) => x !== name);
          return (
            <label key={name} className="check">
              <input
                type="checkbox"
                checked={shown.patterns.includes(name)}
                onChange={(e) =>
                  change({ patterns: e.target.checked ? [...others, name] : others })
                }
              />
              Suggest {PATTERNS[name]}
            </label>
          );
        })}
        <button onClick={() => change({ is_identifying: false })}>It is not identifying</button>
        <Failure error={error} />
      </div>
    </details>
  );
}
