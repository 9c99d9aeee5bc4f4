/** What a load would make of the chosen files, with a table's columns to change. */
import type { Schema } from "../api/client";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import type { FileChoice, usePreview } from "./queries";

const MAIN = { code: "Code", term: "Term", synonyms: "Synonyms", definition: "Definition" };
const FURTHER = { parent: "Parent", tag: "Tag", active: "Active", replaced_by: "Replaced by" };

interface Props {
  preview: ReturnType<typeof usePreview>;
  choice: FileChoice;
  onChange: (choice: FileChoice) => void;
}

export function FilesPreview({ preview: { data, error, isFetching }, choice, onChange }: Props) {
  if (!data)
    return isFetching ? <p className="quiet small">Reading…</p> : <Failure error={error} />;
  const selects = (roles: Record<string, string>) => (
    <div className="column-roles">
      {Object.entries(roles).map(([role, title]) => {
        const found = data.columns[role] ?? [];
        const value = choice.columns[role] ?? found.join(", ");
        return (
          <label key={role} className="small">
            {title}
            <select
              aria-label={`${title} column`}
              value={value}
              onChange={({ target }) =>
                onChange({ ...choice, columns: { ...choice.columns, [role]: target.value } })
              }
            >
              <option value="">{role === "code" || role === "term" ? "Choose…" : "None"}</option>
              {found.length > 1 && <option>{found.join(", ")}</option>}
              {data.headings.map((heading) => (
                <option key={heading}>{heading}</option>
              ))}
            </select>
          </label>
        );
      })}
    </div>
  );
  const isTable = data.headings.length > 0;
  const lacksColumn = isTable && !(data.columns.code?.length && data.columns.term?.length);
  return (
    <section className="stack tight" aria-label="Preview" aria-busy={isFetching}>
      {isTable && (
        <>
          {selects(MAIN)}
          <details className="small">
            <summary>More columns</summary>
            {selects(FURTHER)}
          </details>
        </>
      )}
      {data.first.length > 0 && <FirstConcepts preview={data} />}
      {data.notes.map((note) => (
        <p key={note} className="quiet small breakable">
          {note}
        </p>
      ))}
      {lacksColumn ? (
        <Notice tone="warning">Choose the columns that hold the codes and the terms.</Notice>
      ) : (
        data.fault && <Notice tone="error">{data.fault}</Notice>
      )}
    </section>
  );
}

function FirstConcepts({
  preview: { first, concepts },
}: {
  preview: Schema["TerminologyPreview"];
}) {
  const all = concepts === null ? "its concepts" : count(concepts, "active concept");
  return (
    <table className="first-concepts small">
      <caption className="quiet">
        {concepts === first.length ? all : `The first ${first.length} of ${all}`}
      </caption>
      <tbody>
        {first.map(({ code, term, synonyms, parents, definition }) => (
          <tr key={code}>
            <th scope="row">{code}</th>
            <td>
              {term}
              <div className="quiet">
                {[synonyms.join("; "), parents.length && `below ${parents.join(", ")}`, definition]
                  .filter(Boolean)
                  .join(" · ")}
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
