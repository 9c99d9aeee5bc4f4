/** In a preview: what must be asked about a table's columns. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { type Choosing, withChoice } from "./upload";

export function ColumnQuestions({ summary, options, change }: Choosing) {
  const choose = (table: string, role: Schema["Question"]["role"], column: string) =>
    change(withChoice(options, table, { [role]: column }));
  const kept = options.keep_columns ?? [];
  const keep = (column: string, wanted: boolean) =>
    change({ keep_columns: wanted ? [...kept, column] : kept.filter((one) => one !== column) });
  return (
    <>
      {summary.questions.map(({ table, role, candidates }) => (
        <Notice key={`${role} ${table}`} tone="warning">
          <p>
            {role === "text" ? (
              <>
                Which column of <strong>{table}</strong> holds each document’s text?
              </>
            ) : (
              <>
                Some names in <strong>{table}</strong> belong to other texts.
              </>
            )}
          </p>
          <div className="wrap">
            {candidates.map((column) => (
              <button key={column} onClick={() => choose(table, role, column)}>
                {column}
              </button>
            ))}
            {role === "name" && (
              <button onClick={() => choose(table, role, "")}>Number the rows instead</button>
            )}
          </div>
        </Notice>
      ))}
      {summary.identifier_columns.length > 0 && (
        <Notice>
          <p>
            These columns may identify a person, so they stay out. Tick one to show it to every
            annotator and put it in exports.
          </p>
          <div className="wrap">
            {summary.identifier_columns.map((column) => (
              <label key={column} className="check">
                <input
                  type="checkbox"
                  checked={kept.includes(column)}
                  onChange={(event) => keep(column, event.target.checked)}
                />
                {column}
              </label>
            ))}
          </div>
        </Notice>
      )}
    </>
  );
}
