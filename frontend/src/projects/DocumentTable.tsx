/** A page of the list of documents, with a column for each kind of metadata. */
import type { MouseEvent } from "react";
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { useMetadata } from "../api/queries";
import { may } from "./roles";
import { readersInWords, STATES } from "./states";

type Listed = Schema["ListedDocument"];
type Ticked = ReadonlySet<number> | "all";

interface Props {
  project: Schema["Project"];
  documents: Listed[];
  /** What the editor's address says of this list. */
  list: string;
  order: string;
  onOrder: (order: string) => void;
  /** Undefined for someone who can do nothing with a selection. */
  ticked?: Ticked;
  onTicked: (ticked: Ticked) => void;
}

const MOST_COLUMNS = 12;

export function DocumentTable({ project, documents, list, order, onOrder, ...rest }: Props) {
  const keys = (useMetadata(project.id).data ?? []).map(({ key }) => key).slice(0, MOST_COLUMNS);
  const { ticked, onTicked } = rest;
  const isTicked = ({ id }: Listed) => ticked === "all" || Boolean(ticked?.has(id));
  const tick = (some: Listed[], to: boolean) => {
    const ids = new Set(ticked !== "all" ? ticked : documents.map(({ id }) => id));
    for (const { id } of some) ids[to ? "add" : "delete"](id);
    onTicked(ids);
  };
  const box = (some: Listed[], name: string) => (
    <input
      type="checkbox"
      aria-label={name}
      checked={some.every(isTicked)}
      onChange={({ target }) => tick(some, target.checked)}
    />
  );
  const heading = (title: string, by: string, className?: string) => {
    const sense = order === by ? "ascending" : order === `-${by}` ? "descending" : undefined;
    return (
      <th key={by} scope="col" aria-sort={sense} className={className}>
        <button
          className="plain"
          data-repeats
          onClick={() => onOrder(sense === "ascending" ? `-${by}` : sense ? "" : by)}
        >
          {title} <span aria-hidden>{sense === "ascending" ? "↑" : sense ? "↓" : "↕"}</span>
        </button>
      </th>
    );
  };
  return (
    <div className="sideways">
      <table className="documents">
        <thead className="small">
          <tr>
            {ticked && <td className="tick">{box(documents, "Tick this page")}</td>}
            {heading("Name", "name")}
            <th scope="col">Begins with</th>
            {keys.map((key) => heading(key, `metadata:${key}`))}
            {heading("Mentions", "mentions", "number")}
            {heading("State", "state")}
          </tr>
        </thead>
        <tbody>
          {documents.map((found) => (
            <tr key={found.id} onClick={followLink}>
              {ticked && <td className="tick">{box([found], `Tick ${found.name}`)}</td>}
              <Cells project={project} found={found} list={list} keys={keys} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A click anywhere in a row opens its document, as its name does for the keyboard. */
function followLink({ target, currentTarget }: MouseEvent) {
  const isTaken = target instanceof Element && target.closest("a, .tick");
  if (!isTaken && getSelection()?.isCollapsed) currentTarget.querySelector("a")?.click();
}

type CellProps = Pick<Props, "project" | "list"> & { found: Listed; keys: string[] };

function Cells({ project, found, list, keys }: CellProps) {
  const { id, name, state, flagged, skip_reason, opening, mentions, metadata } = found;
  const isToAdjudicate = state === "disputed" && may(project, "reviewer");
  const readers = project.members > 1 || found.readers.length > 1 ? found.readers : [];
  const facts = [
    found.is_doubled && readers.length < 2 && state !== "awaiting_second" && "twice",
    ...readersInWords(readers),
    project.guideline_version > 1 &&
      found.guideline_version &&
      `guideline ${found.guideline_version}`,
  ];
  return (
    <>
      <th scope="row">
        <Link
          href={`/projects/${project.id}/${isToAdjudicate ? `adjudicate/${id}` : `documents/${id}${list}`}`}
        >
          <strong title={name}>{name}</strong>
        </Link>
      </th>
      <td className="quiet opening">
        {skip_reason && <em>{skip_reason} · </em>}
        {opening.trim() || "(empty)"}
      </td>
      {keys.map((key) => (
        <td key={key} title={Object.hasOwn(metadata, key) ? metadata[key] : undefined}>
          {Object.hasOwn(metadata, key) && metadata[key]}
        </td>
      ))}
      <td className="number">{mentions || ""}</td>
      <td className="state">
        <span className={`badge ${flagged || state === "disputed" ? "flagged" : state}`}>
          {flagged && "⚑ "}
          {STATES[state]}
        </span>{" "}
        <span className="quiet small">{facts.filter(Boolean).join(" · ")}</span>
      </td>
    </>
  );
}
