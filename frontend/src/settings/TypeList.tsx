/** A card of types: each is one line, which opens into its settings. */
import { type ReactNode, useState } from "react";

interface Props<Type> {
  title: string;
  /** What such a type is, for a project that has none. */
  about: string;
  types: Type[];
  line: (type: Type) => { id: number; name: string; summary: string; isRequired?: boolean };
  settings: (type: Type) => ReactNode;
  /** The form that adds one. It reports the new one's id, which is then opened. */
  adding: (open: (id: number | undefined) => void) => ReactNode;
}

export function TypeList<Type>({ title, about, types, line, settings, adding }: Props<Type>) {
  const [opened, setOpened] = useState<number>();
  return (
    <section className="card stack tight scheme" aria-label={title}>
      <h2>{title}</h2>
      {types.length === 0 && <p className="quiet small">{about}</p>}
      {types.length > 0 && (
        <ul className="types">
          {types.map((type) => {
            const { id, name, summary, isRequired } = line(type);
            const isOpen = id === opened;
            return (
              <li key={id}>
                <button aria-expanded={isOpen} onClick={() => setOpened(isOpen ? undefined : id)}>
                  <bdi>{name}</bdi> <span className="quiet">{summary}</span>{" "}
                  {isRequired && <span className="badge">required</span>}
                </button>
                {isOpen && <div className="stack tight">{settings(type)}</div>}
              </li>
            );
          })}
        </ul>
      )}
      {adding(setOpened)}
    </section>
  );
}

export function newest(types: { id: number }[]): number {
  return Math.max(...types.map(({ id }) => id));
}

export function Setting({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset className="bare">
      <legend className="unseen">{title}</legend>
      <div className="setting">
        <span className="quiet" aria-hidden>
          {title}
        </span>
        <div className="wrap">{children}</div>
      </div>
    </fieldset>
  );
}

export function Check(props: { isOn: boolean; onChange: (isOn: boolean) => void; title: string }) {
  const { isOn, onChange, title } = props;
  return (
    <label className="check">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.target.checked)} />
      {title}
    </label>
  );
}
