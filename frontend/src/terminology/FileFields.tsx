/** A terminology's files, and how to read them. */
import type { ReactNode } from "react";
import { EncodingOptions } from "../loading/encodings";
import type { FileChoice } from "./queries";

interface Props {
  choice: FileChoice;
  /** Of terminology: undefined while there are no files or they are being read, "" if unknown. */
  kind: string | undefined;
  onChange: (choice: FileChoice) => void;
  /** Below the files. */
  children: ReactNode;
}

export function FileFields({ choice, kind, onChange, children }: Props) {
  const mayBe = (...kinds: string[]) => kind !== undefined && ["", ...kinds].includes(kind);
  const text = (key: "language" | "sources") => ({
    value: choice[key],
    onChange: (event: { target: HTMLInputElement }) =>
      onChange({ ...choice, [key]: event.target.value }),
  });
  return (
    <>
      <label>
        Files
        <input
          type="file"
          required
          multiple
          onChange={({ target }) =>
            onChange({
              ...choice,
              files: [...(target.files ?? [])],
              picked: Date.now(),
              columns: {},
            })
          }
        />
      </label>
      {choice.files.length === 0 && (
        <p className="quiet small">
          A SNOMED CT RF2 zip, MedDRA’s .asc files, MRCONSO.RRF, an .obo file, or a CSV or .xlsx of
          codes and terms.
        </p>
      )}
      {children}
      {mayBe("SNOMED CT", "UMLS") && (
        <label>
          Language{kind ? "" : ", for SNOMED CT and UMLS"}
          <input
            placeholder={kind === "UMLS" ? "en" : "The edition’s own, or such as en-GB"}
            {...text("language")}
          />
        </label>
      )}
      {mayBe("UMLS") && (
        <label>
          Sources{kind ? "" : ", for UMLS"}
          <input placeholder="All" {...text("sources")} />
        </label>
      )}
      {choice.files.length > 0 && (
        <details>
          <summary>Encoding, if not Unicode</summary>
          <select
            aria-label="Encoding"
            value={choice.encoding}
            onChange={(event) => onChange({ ...choice, encoding: event.target.value })}
          >
            <option value="">As detected</option>
            <EncodingOptions />
          </select>
        </details>
      )}
    </>
  );
}
