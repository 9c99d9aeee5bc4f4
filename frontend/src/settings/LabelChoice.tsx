/** Choosing the labels that a type is for. */
import { type ReactNode, useState } from "react";
import type { Schema } from "../api/client";
import { tinted } from "../shell/LabelChip";
import { Setting } from "./TypeList";

const ANY = "<ANY>";
const MOST_OFFERED = 12; // of more labels, the chosen ones show, and the others are looked up
const WILDCARDS = new Map([
  [ANY, "any label"],
  ["<ENTITY>", "any entity"],
  ["<EVENT>", "any event"],
]);

export function inWords(labels: readonly string[]): string {
  return labels.map((name) => WILDCARDS.get(name) ?? name).join(", ") || "no label";
}

export function toggled(names: readonly string[], name: string): string[] {
  return names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
}

interface Props {
  title: string;
  project: Schema["Project"];
  chosen: string[];
  onChange: (chosen: string[]) => void;
  children?: ReactNode;
}

export function LabelChoice({ title, project, chosen, onChange, children }: Props) {
  const wildcards = [...WILDCARDS.keys()].filter(
    (name) => name === ANY || chosen.includes(name) || project.events.length > 0,
  );
  const [sought, setSought] = useState<string>();
  const isLong = project.labels.length > MOST_OFFERED;
  const matches = project.labels.filter(
    ({ name }) => sought !== undefined && name.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const offered = project.labels.filter(
    (label) => !isLong || chosen.includes(label.name) || matches.includes(label),
  );
  const choose = (name: string) => {
    if (name === ANY) onChange(chosen.includes(ANY) ? [] : [ANY]);
    else onChange(toggled(chosen, name).filter((other) => other !== ANY));
  };
  return (
    <Setting title={title}>
      {isLong && (
        <input
          className="lookup"
          aria-label="Add a label"
          placeholder="Add a label…"
          value={sought ?? ""}
          onFocus={() => setSought(sought ?? "")}
          onChange={(event) => setSought(event.target.value)}
          onKeyDown={({ key, nativeEvent }) => {
            const first = matches.find(({ name }) => !chosen.includes(name));
            const isTaken = key === "Enter" && !nativeEvent.isComposing && sought && first;
            if (isTaken) choose(first.name);
            if (isTaken || key === "Escape") setSought(undefined);
          }}
        />
      )}
      {wildcards.map((name) => (
        <Toggle key={name} isOn={chosen.includes(name)} onClick={() => choose(name)}>
          {WILDCARDS.get(name)}
        </Toggle>
      ))}
      {offered.map(({ name, colour }) => (
        <Toggle
          key={name}
          isOn={chosen.includes(name)}
          colour={colour}
          onClick={() => choose(name)}
        >
          {name}
        </Toggle>
      ))}
      {children}
    </Setting>
  );
}

export function Toggle(props: {
  isOn: boolean;
  colour?: string;
  onClick: () => void;
  children: ReactNode;
}) {
  const { isOn, colour, ...rest } = props;
  return <button className="chip tinted" style={tinted(colour)} aria-pressed={isOn} {...rest} />;
}
