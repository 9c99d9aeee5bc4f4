/** The values of an attribute or a field. An attribute's have a key and a meaning. */
import type { Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { AddForm, splitNames } from "./AddForm";
import { Removal } from "./Removal";
import { Rename } from "./Rename";
import type { ValueCalls } from "./schemeApi";
import { Setting } from "./TypeList";
import { useChanges } from "./useChanges";

type Option = Schema["Option"];

const MEANINGS: Record<Option["meaning"], string> = {
  "": "no special meaning",
  negated: "means negated",
  uncertain: "means uncertain",
  hypothetical: "means hypothetical",
  historical: "means historical",
  someone_elses: "means someone else’s",
};

interface Props {
  projectId: number;
  type: Schema["Attribute"] | Schema["FieldType"];
  calls: ValueCalls;
}

export function ValueSettings({ projectId, type, calls }: Props) {
  const options = "options" in type ? type.options : undefined;
  const values = options?.map(({ value }) => value) ?? type.values;
  const owner = `${options ? "attribute" : "field"} ${type.name}`;
  const instead = options ? "on or off" : "free text";
  return (
    <Setting title="Values">
      <div className="stack tight">
        {values.map((value, at) => (
          <div key={value} className="value-row">
            {value ? (
              <Rename
                projectId={projectId}
                of={`the value ${value} of the ${owner}`}
                name={value}
                send={(name) => calls.change({ value, name })}
              />
            ) : (
              <span className="rename">On</span>
            )}
            {options?.[at] && <KeyAndMeaning {...{ projectId, calls }} option={options[at]} />}
            <Removal
              projectId={projectId}
              noun="value"
              name={value || "on"}
              usage={() => calls.usage(value)}
              heirs={values
                .filter((other) => other !== value)
                .map((into) => ({ name: into || "on", merge: () => calls.merge(value, into) }))}
              remove={options?.length === 1 ? undefined : () => calls.remove(value)}
            />
          </div>
        ))}
        <AddForm
          projectId={projectId}
          title={`New value of the ${owner}`}
          placeholder={type.values.length ? "New value" : `Values, in place of ${instead}`}
          send={(typed) => calls.add(splitNames(typed))}
        />
      </div>
    </Setting>
  );
}

function KeyAndMeaning({ projectId, option, calls }: Omit<Props, "type"> & { option: Option }) {
  const { shown, change, error } = useChanges(projectId, option, (changes: Partial<Option>) =>
    calls.change({ value: option.value, ...changes }),
  );
  const name = option.value || "on";
  return (
    <>
      <label className="check quiet" title="Its key, which is pressed with Shift">
        ⇧
        <input
          className="key"
          aria-label={`Key of ${name}`}
          value={shown.key}
          onFocus={(event) => event.target.select()}
          onChange={({ target }) => {
            const key = target.value.replace(shown.key, "").slice(-1) || target.value.slice(-1);
            if (/^[a-z]?$/i.test(key)) change({ key: key.toUpperCase() });
          }}
        />
      </label>
      <select
        aria-label={`Meaning of ${name}`}
        className={shown.meaning ? "" : "quiet"}
        value={shown.meaning}
        onChange={(event) => change({ meaning: event.target.value as Option["meaning"] })}
      >
        {Object.entries(MEANINGS).map(([meaning, words]) => (
          <option key={meaning} value={meaning}>
            {words}
          </option>
        ))}
      </select>
      <Failure error={error} />
    </>
  );
}
