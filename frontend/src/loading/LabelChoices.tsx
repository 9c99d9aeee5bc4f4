/** In a preview: which of the project's labels those in the files become. */
import { useProject } from "../api/queries";
import { count } from "../shell/wording";
import type { Choosing } from "./upload";

const MOST = 60;

export function LabelChoices({
  projectId,
  summary,
  options,
  change,
}: Choosing & { projectId: number }) {
  const labels = useProject(projectId).data?.labels ?? [];
  if (!labels.length || !summary.label_choices.length) return null;
  return (
    <div role="group" aria-label="Labels" className="loaded-table stack tight small">
      <strong>Labels that this project doesn’t have</strong>
      <div className="roles">
        {summary.label_choices.slice(0, MOST).map(({ name, mentions, becomes }) => (
          <label key={name}>
            <span className="breakable">
              “{name}” <span className="quiet">{count(mentions, "mention")}</span>
            </span>
            <select
              aria-label={`${name} becomes`}
              value={becomes}
              onChange={({ target }) =>
                change({ labels_as: { ...options.labels_as, [name]: target.value } })
              }
            >
              <option value={name}>A new label</option>
              {labels.map((label) => (
                <option key={label.id} value={label.name}>
                  {label.name}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
    </div>
  );
}
