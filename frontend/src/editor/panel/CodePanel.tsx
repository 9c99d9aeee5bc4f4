/** The picker: the focused mention's codes, for each of its label's terminologies in turn. */
import { useState } from "react";
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { Picker } from "../../coding/Picker";
import { codesOf, isOf, removeCode, setCode, shownName } from "../codes";
import { asPhrase, inWords } from "../fragments";
import type { Item, State } from "../state";
import type { Run } from "../view/props";
import { SidePanel } from "./SidePanel";

interface Props {
  project: Schema["Project"];
  documentId: number;
  state: State;
  item: Item;
  run: Run;
  onClose: () => void;
}

export function CodePanel({ project, documentId, state, item, run, onClose }: Props) {
  const bindings = project.labels.find(({ name }) => name === item.label)?.bindings ?? [];
  const codes = codesOf(item);
  const lacking = bindings.filter((x) => !codes.some((code) => isOf(x.terminology.name, code)));
  const [chosen, setChosen] = useState((lacking[0] ?? bindings[0])?.id);
  // Once a code has been added beside the others, so is the one that closes the picker.
  const [added, setAdded] = useState<number[]>([]);
  const binding = bindings.find(({ id }) => id === chosen);
  const words = inWords(state.text, item.fragments);
  return (
    <SidePanel title={`${words} · ${item.label}`} onClose={onClose}>
      {bindings.length > 1 && (
        <div className="wrap small">
          {bindings.map(({ id, terminology }) => (
            <button key={id} aria-pressed={id === chosen} onClick={() => setChosen(id)}>
              {terminology.name}
            </button>
          ))}
        </div>
      )}
      {codes.length > 0 && (
        <ul className="small" aria-label="Its codes">
          {codes.map(({ name, term, release }) => (
            <li key={name} className="breakable">
              {item.mention ? "✓" : "Suggested:"} <strong>{term}</strong>{" "}
              <span className="quiet">
                {shownName(name)}
                {release && `, release ${release}`}
              </span>{" "}
              {state.outside.get(name)?.includes(item.label) && (
                <span className="badge">outside the branch</span>
              )}{" "}
              <button className="plain" onClick={() => run(removeCode(name))}>
                Remove
              </button>
            </li>
          ))}
        </ul>
      )}
      {binding ? (
        <Picker
          key={`${binding.id} ${added.length}`}
          projectId={project.id}
          binding={binding}
          phrase={asPhrase(state.text, item.fragments)}
          documentId={documentId}
          takesSeveral
          onTake={({ code, term, release = "" }, beside) => {
            const { name } = binding.terminology;
            run(
              setCode(
                { name: `${name}:${code}`, term, release },
                beside || added.includes(binding.id),
              ),
            );
            const next = lacking.find(({ id }) => id !== binding.id);
            if (beside) setAdded([...added, binding.id]);
            else if (next) setChosen(next.id);
            else onClose();
          }}
        />
      ) : (
        <p>
          {item.label} is not coded to any terminology yet.{" "}
          <Link href={`/projects/${project.id}/settings`}>Choose one in Settings.</Link>
        </p>
      )}
    </SidePanel>
  );
}
