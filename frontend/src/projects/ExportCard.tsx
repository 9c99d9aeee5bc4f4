/** Downloading a project. It is a plain link, so that the browser streams it to disk. */
import { useState } from "react";
import type { Schema } from "../api/client";

export function ExportCard({ project }: { project: Schema["Project"] }) {
  const [format, setFormat] = useState("brat");
  const [selection, setSelection] = useState("accepted");
  const { open, accepted, skipped } = project.documents;
  const sizes: Record<string, number> = {
    accepted,
    all: open + accepted + skipped,
    suggestions: open + skipped,
  };
  const size = (name: string) => `(${(sizes[name] ?? 0).toLocaleString("en")})`;
  const query = new URLSearchParams({ format, selection });
  return (
    <section className="card stack" aria-label="Export">
      <h2>Export</h2>
      <select aria-label="What" value={selection} onChange={(e) => setSelection(e.target.value)}>
        <option value="accepted">Accepted documents {size("accepted")}</option>
        <option value="all">All documents {size("all")}</option>
        <option value="suggestions">Suggestions on the rest {size("suggestions")}</option>
      </select>
      <div className="inline">
        <select aria-label="Format" value={format} onChange={(e) => setFormat(e.target.value)}>
          <option value="brat">brat (.zip)</option>
          <option value="jsonl">JSON Lines</option>
          <option value="csv">CSV of mentions</option>
        </select>
        {sizes[selection] ? (
          <a className="button" href={`/api/v1/projects/${project.id}/export/?${query}`} download>
            Download
          </a>
        ) : (
          <button disabled>Download</button>
        )}
      </div>
    </section>
  );
}
