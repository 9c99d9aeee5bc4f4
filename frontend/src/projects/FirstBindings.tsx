/** The terminologies that a new project's labels start with, so that its first document has suggestions. */
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { BranchChoice } from "../terminology/BranchChoice";
import { useTerminologies } from "../terminology/queries";

export type FirstBinding = Schema["FirstBindingRequest"];

interface Props {
  labels: string[];
  chosen: FirstBinding[];
  onChange: (chosen: FirstBinding[]) => void;
}

export function FirstBindings({ labels, chosen, onChange }: Props) {
  const terminologies = useTerminologies().data?.results;
  if (!labels.length || !terminologies) return null;
  if (!terminologies.length) {
    return (
      <p className="quiet small">
        With <Link href="/terminologies">a terminology</Link>, mentions and codes are suggested from
        the first document on.
      </p>
    );
  }
  return (
    <fieldset className="stack tight first-bindings">
      <legend>Terminologies</legend>
      <p className="quiet small">Their terms and codes are suggested from the first document on.</p>
      {labels.map((label) => {
        const own = chosen.find((x) => x.label === label);
        const terminology = terminologies.find(({ id }) => id === own?.terminology);
        const set = (id: number, branch: string) =>
          onChange([
            ...chosen.filter((x) => x !== own),
            ...(id ? [{ label, terminology: id, branch }] : []),
          ]);
        return (
          <div key={label} className="stack tight small">
            <label>
              <span className="breakable">{label}</span>
              <select
                aria-label={`Terminology of ${label}`}
                value={terminology?.id ?? 0}
                onChange={({ target }) => set(Number(target.value), "")}
              >
                <option value={0}>None</option>
                {terminologies.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
            {terminology && (
              <BranchChoice
                terminology={terminology}
                branch={own?.branch ?? ""}
                onChange={(branch) => set(terminology.id, branch)}
              />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
