/** Coding across the project: equal phrases at once, and the reports that keep codes right. */
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { Schema } from "../api/client";
import { BulkReport } from "../bulk/BulkReport";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Dialog } from "../shell/Dialog";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { Phrases } from "./Phrases";
import { Picker } from "./Picker";
import { useRecoding, type Wanted } from "./recoding";
import { Retired } from "./Retired";
import { usePageKeys } from "./usePageKeys";

const VIEWS = {
  uncoded: "Not yet coded",
  inconsistent: "Coded in different ways",
  all: "All phrases",
  retired: "Retired codes",
};

/** The mentions that the open picker is for. */
export type Asking = Omit<Wanted, "code" | "bindingId"> & { words: string; title: string };

export interface ListProps {
  projectId: number;
  binding: Schema["Binding"];
  isBusy: boolean;
  onAsk: (asking: Asking) => void;
  onRecode: (wanted: Omit<Wanted, "bindingId">) => void;
  onTake: (proposals: Schema["Proposal"][]) => void;
}

export function CodingPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Coding">
      {(project) => <Coding project={project} />}
    </ProjectFrame>
  );
}

function Coding({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const [asking, setAsking] = useState<Asking | null>(null);
  const { recode, last, undo, isBusy, error, latest } = useRecoding(project.id);
  usePageKeys(({ key, ctrlKey, metaKey, shiftKey, repeat }) => {
    const isUndo = key === "z" && (ctrlKey || metaKey) && !shiftKey && !repeat;
    if (isUndo && last && !isBusy) undo(last.id);
    return isUndo;
  });
  const all = project.labels.flatMap(({ name, bindings }) => bindings.map((x) => ({ ...x, name })));
  const binding = all.find(({ id }) => String(id) === address.get("for")) ?? all[0];
  const views = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
  const view = views.find((name) => name === address.get("view")) ?? "uncoded";
  if (!binding) {
    return (
      <p className="card quiet">
        No label is coded to a terminology yet.{" "}
        <Link href={`/projects/${project.id}/settings`}>Choose one in Settings.</Link>
      </p>
    );
  }
  const go = (changes: Record<string, string>) =>
    setAddress({ for: String(binding.id), view, ...changes }, { replace: true });
  const onRecode: ListProps["onRecode"] = (wanted) => recode({ ...wanted, bindingId: binding.id });
  const onTake: ListProps["onTake"] = (proposals) =>
    recode({
      bindingId: binding.id,
      phrases: proposals.map(({ phrase, codes }) => ({ phrase, codes: codes.map((x) => x.code) })),
    });
  const list = { projectId: project.id, binding, isBusy, onAsk: setAsking, onRecode, onTake };
  return (
    <section className="card stack" aria-label="Coding">
      <div className="spread">
        <div className="wrap small">
          {views.map((name) => (
            <button key={name} aria-pressed={name === view} onClick={() => go({ view: name })}>
              {VIEWS[name]}
            </button>
          ))}
        </div>
        <select
          className="fitted"
          aria-label="Label and terminology"
          value={binding.id}
          onChange={({ target }) => go({ for: target.value })}
        >
          {all.map(({ id, name, terminology }) => (
            <option key={id} value={id}>
              {name} to {terminology.name}
            </option>
          ))}
        </select>
      </div>
      <Failure error={error} />
      {isBusy ? (
        <Notice>Working…</Notice>
      ) : (
        latest && <BulkReport key={latest} projectId={project.id} kind="recodings" id={latest} />
      )}
      {last && (
        <p className="small quiet breakable">
          You last gave {count(last.mentions, "mention")}{" "}
          {last.term ? `“${last.term}”` : "their proposed codes"}.{" "}
          <button className="plain" disabled={isBusy} onClick={() => undo(last.id)}>
            Undo
          </button>
        </p>
      )}
      {view === "retired" ? (
        <Retired key={binding.id} {...list} />
      ) : (
        <Phrases key={`${binding.id} ${view}`} {...list} showing={view} />
      )}
      {asking && (
        <Dialog title={asking.title} onClose={() => setAsking(null)} wide>
          <Picker
            projectId={project.id}
            binding={binding}
            phrase={asking.words}
            onTake={({ code }) => {
              const { phrase, overwrite, replacing } = asking;
              onRecode({ phrase, overwrite, replacing, code });
              setAsking(null);
            }}
          />
        </Dialog>
      )}
    </section>
  );
}
