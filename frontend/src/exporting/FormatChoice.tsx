/** The formats of an export, each with what it is for. */
import type { Schema } from "../api/client";

export type Format = Schema["ExportFormat"];

const LOSES = "Mentions with gaps or overlaps, attributes, links and codes are left out.";
const FORMATS: Record<Format, [name: string, use: string]> = {
  brat: ["brat (.zip)", "Texts with all annotations. Suture can load it again."],
  xlsx: ["Excel", "A row for each mention, with its attributes, links, codes and metadata."],
  csv: ["CSV", "A row for each mention, with its attributes, links, codes and metadata."],
  jsonl: ["JSON Lines", "Texts with all annotations, for scripts. Suture can load it again."],
  bioc: ["BioC (.xml)", "Texts, with mentions and their gaps, attributes, links and codes."],
  tags: ["Token tags for Hugging Face", `${LOSES} A report in the zip counts them.`],
  conll: ["Token tags for spaCy", `${LOSES} A report in the zip counts them.`],
  omop: ["OMOP NOTE_NLP", "For a database in the OMOP model. Documents need a column note_id."],
};

export function FormatChoice({
  format,
  onChange,
}: {
  format: Format;
  onChange: (x: Format) => void;
}) {
  return (
    <div className="stack tight">
      <select
        aria-label="Format"
        value={format}
        onChange={(e) => onChange(e.target.value as Format)}
      >
        {Object.entries(FORMATS).map(([value, [name]]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <p className="quiet small">{FORMATS[format][1]}</p>
    </div>
  );
}
