/** Downloading a project. It is a plain link, so that the browser streams it to disk. */
import { useState } from "react";
import type { Schema } from "../api/client";
import { useMe } from "../api/queries";
import { may } from "../projects/roles";
import { readerIn, usePeople } from "../review/people";
import { type Format, FormatChoice } from "./FormatChoice";
import { SuggestionsDownload } from "./SuggestionsDownload";

export function ExportCard({ project }: { project: Schema["Project"] }) {
  const [format, setFormat] = useState<Format>("brat");
  const [wanted, setSelection] = useState("accepted");
  const [chosen, setChosen] = useState("");
  const [me, people] = [useMe().data, usePeople(project)];
  const isReviewer = may(project, "reviewer");
  const person = people.find(({ key }) => key === (isReviewer ? chosen : String(me?.id)));
  const reader = person && readerIn(person.key);
  const { open, accepted, skipped } = project.documents;
  const sizes: Record<string, number> = {
    accepted: person?.accepted ?? (isReviewer ? accepted : 0),
    all: person ? person.accepted + person.unfinished : open + accepted + skipped,
    suggestions: open + skipped,
  };
  const size = (name: string) => `(${(sizes[name] ?? 0).toLocaleString("en")})`;
  const isOwn = Boolean(person) || !isReviewer;
  const selection = isOwn && (wanted !== "all" || !person?.unfinished) ? "accepted" : wanted;
  const query = new URLSearchParams({
    format,
    selection,
    ...(person && (reader ? { reader } : { annotator: person.key })),
  });
  const href = `/api/v1/projects/${project.id}/export/?${query}`;
  return (
    <section className="card stack" aria-label="Export">
      <h2>{isReviewer ? "The annotated documents" : "Export your work"}</h2>
      {isReviewer && people.length > 1 && (
        <select aria-label="Whose work" value={chosen} onChange={(e) => setChosen(e.target.value)}>
          <option value="">The team’s final work</option>
          {people.map(({ key, title }) => (
            <option key={key} value={key}>
              Own work of {title}
            </option>
          ))}
        </select>
      )}
      <select aria-label="What" value={selection} onChange={(e) => setSelection(e.target.value)}>
        <option value="accepted">Accepted documents {size("accepted")}</option>
        {person && person.unfinished > 0 && (
          <option value="all">
            Also the unfinished ({person.unfinished.toLocaleString("en")})
          </option>
        )}
        {!isOwn && (
          <>
            <option value="all">All documents {size("all")}</option>
            <option value="suggestions">Suggestions on the rest {size("suggestions")}</option>
          </>
        )}
      </select>
      <FormatChoice format={format} onChange={setFormat} />
      {!sizes[selection] ? (
        <button disabled>Download</button>
      ) : selection === "suggestions" ? (
        <SuggestionsDownload projectId={project.id} href={href} />
      ) : (
        <a className="button" href={href} download>
          Download
        </a>
      )}
    </section>
  );
}
