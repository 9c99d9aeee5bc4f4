/** The controls that choose documents: above the list, and for searching and counting. */
import type { Schema } from "../api/client";
import { useMembers, useMetadata } from "../api/queries";
import { usePeople } from "../review/people";
import type { Filters } from "./listFilters";

interface Props {
  project: Schema["Project"];
  filters: Filters;
  change: (changes: Partial<Filters>) => void;
}

const fieldOf =
  ({ filters, change }: Props) =>
  (name: keyof Filters, label: string, also?: Partial<Filters>) => ({
    "aria-label": label,
    value: filters[name],
    onChange: (event: { target: { value: string } }) =>
      change({ [name]: event.target.value, ...also }),
  });

export function DocumentFilters(props: Props) {
  const [{ project }, field] = [props, fieldOf(props)];
  const members = (useMembers(project.id).data ?? []).filter(({ role }) => role);
  return (
    <div className="wrap filters">
      <input type="search" placeholder="Search" {...field("search", "Search")} />
      <StatusFilter {...props} />
      <select {...field("label", "With the label")}>
        <option value="">Any label</option>
        {project.labels.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <select {...field("having", "With a mention that is")}>
        <option value="">Any mention</option>
        <option value="discontinuous">One with a gap</option>
        <option value="flagged">Flagged</option>
      </select>
      {members.length > 1 && (
        <select {...field("assignee", "Assigned to")}>
          <option value="">Assigned or not</option>
          <option value="0">Not assigned</option>
          {members.map(({ id, username }) => (
            <option key={id} value={id}>
              For {username}
            </option>
          ))}
        </select>
      )}
      <ScopeFilters {...props} />
    </div>
  );
}

export function StatusFilter(props: Props) {
  const everyone = usePeople(props.project);
  return (
    <select {...fieldOf(props)("status", "Status")}>
      <option value="">Any status</option>
      <option value="open">Open</option>
      <option value="unread">Unread</option>
      <option value="in_progress">In progress</option>
      {everyone.length > 1 && (
        <>
          <option value="awaiting_second">Needs a second reading</option>
          <option value="disputed">Disputed</option>
          <option value="abandoned">Left unfinished</option>
        </>
      )}
      <option value="accepted">Accepted</option>
      <option value="skipped">Skipped</option>
    </select>
  );
}

/** By annotator, guideline and metadata. Each is there only if the project has a choice. */
export function ScopeFilters(props: Props) {
  const [{ project, filters }, field] = [props, fieldOf(props)];
  const metadata = useMetadata(project.id).data ?? [];
  const everyone = usePeople(project);
  const current = project.guideline_version;
  return (
    <>
      {everyone.length > 1 && (
        <select {...field("annotator", "Annotated by")}>
          <option value="">By anyone</option>
          {everyone.map(({ key, title }) => (
            <option key={key} value={key}>
              By {title}
            </option>
          ))}
        </select>
      )}
      {current > 0 && (
        <select {...field("guideline", "Accepted under")}>
          <option value="">Any guideline</option>
          <option value="earlier">Older guideline</option>
          {Array.from({ length: current }, (_, at) => current - at).map((number) => (
            <option key={number} value={number}>
              Guideline {number}
              {number === current && ", current"}
            </option>
          ))}
          <option value="0">No known guideline</option>
        </select>
      )}
      {metadata.length > 0 && (
        <select {...field("key", "Filter by", { value: "" })}>
          <option value="">Filter by…</option>
          {metadata.map(({ key }) => (
            <option key={key} value={key}>
              {key}
            </option>
          ))}
        </select>
      )}
      {filters.key && (
        <>
          <input placeholder="Any value" list="values" {...field("value", "Value")} />
          <datalist id="values">
            {metadata
              .find(({ key }) => key === filters.key)
              ?.values.map((known) => (
                <option key={known} value={known} />
              ))}
          </datalist>
        </>
      )}
    </>
  );
}
