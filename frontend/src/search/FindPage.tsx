/** Finding words in the texts, to label them, or mentions, to change them. */
import { useState } from "react";
import type { Schema } from "../api/client";
import { ScopeFilters, StatusFilter } from "../projects/DocumentFilters";
import { filtersIn, useScope } from "../projects/listFilters";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Form } from "../shell/Form";
import { FoundMentions } from "./FoundMentions";
import { Matches } from "./Matches";
import { MentionFilters } from "./MentionFilters";
import { PastChanges } from "./PastChanges";
import { kindOf, mentionQuery, type Search, useSearchAddress } from "./searchAddress";

const KINDS = {
  words: ["Words", "A word or phrase"],
  list: ["A list of terms", "One term a line, such as a column pasted from a spreadsheet"],
  pattern: ["A regular expression", String.raw`\d+ ?mg\b`],
} as const;

export function FindPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Find">
      {(project) => <Find project={project} />}
    </ProjectFrame>
  );
}

function Find({ project }: { project: Schema["Project"] }) {
  const { address, search, change } = useSearchAddress();
  const filters = filtersIn(address);
  const documents = useScope(filters);
  const isOfMentions = search.among === "mentions";
  const named = project.labels.find(({ name }) => name === search.label);
  const label = named ?? project.labels[0];
  if (!label) return <p className="card quiet">Add a label in the settings first.</p>;
  const query = { ...mentionQuery(search, named?.id), documents };
  const wording = { phrase: search.phrase, kind: kindOf(search), documents } as const;
  return (
    <div className="columns narrow-side">
      <section className="card stack" aria-label="Find">
        <div className="wrap">
          {Object.entries({ "": "In the texts", mentions: "Among the mentions" }).map(
            ([among, title]) => (
              <button
                key={among}
                aria-pressed={isOfMentions === Boolean(among)}
                onClick={() => change({ among })}
              >
                {title}
              </button>
            ),
          )}
        </div>
        <Wording key={search.phrase} search={search} onFind={(found) => change(found, false)} />
        <div className="wrap filters">
          <select
            aria-label="Label"
            value={isOfMentions ? (named?.name ?? "") : label.name}
            onChange={({ target }) => change({ label: target.value })}
          >
            {isOfMentions && <option value="">Any label</option>}
            {project.labels.map(({ name }) => (
              <option key={name} value={name}>
                {isOfMentions ? name : `To label as ${name}`}
              </option>
            ))}
          </select>
          {isOfMentions && <MentionFilters project={project} search={search} change={change} />}
          <StatusFilter {...{ project, filters, change }} />
          <ScopeFilters {...{ project, filters, change }} />
        </div>
        {isOfMentions ? (
          <FoundMentions key={JSON.stringify(query)} project={project} query={query} />
        ) : search.phrase.trim() ? (
          <Matches
            key={JSON.stringify([label.id, wording])}
            {...{ wording, label }}
            projectId={project.id}
          />
        ) : (
          <p className="quiet">
            See words in context in every document, and label all or some. Only whole words match:
            “rash” doesn’t find “crash”.
          </p>
        )}
      </section>
      <PastChanges projectId={project.id} />
    </div>
  );
}

interface WordingProps {
  search: Search;
  onFind: (found: Pick<Search, "phrase" | "kind">) => void;
}

function Wording({ search, onFind }: WordingProps) {
  const [phrase, setPhrase] = useState(search.phrase);
  const [kind, setKind] = useState<keyof typeof KINDS>(kindOf(search));
  const field = {
    "aria-label": "Phrase",
    autoFocus: true,
    spellCheck: false,
    placeholder: KINDS[kind][1],
    value: phrase,
    onChange: ({ target }: { target: { value: string } }) => setPhrase(target.value),
  };
  return (
    <Form
      className="inline wording"
      onSend={() => onFind({ phrase, kind: kind === "words" ? "" : kind })}
    >
      <select
        aria-label="Look for"
        className="fitted"
        value={kind}
        onChange={({ target }) => setKind(target.value as typeof kind)}
      >
        {Object.entries(KINDS).map(([value, [title]]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
      {kind === "list" ? (
        <textarea rows={4} {...field} />
      ) : (
        <input
          type="search"
          {...field}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData("text").trim();
            if (kind !== "words" || !pasted.includes("\n")) return;
            event.preventDefault();
            setKind("list");
            setPhrase(pasted);
          }}
        />
      )}
      <button>Find</button>
    </Form>
  );
}
