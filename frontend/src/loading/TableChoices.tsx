/** In a preview: which tables are loaded, and what each of their columns becomes. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { type Choosing, withChoice } from "./upload";

type Choice = Schema["ColumnChoiceRequest"];

export function TableChoices({ summary, options, change }: Choosing) {
  const asked = summary.questions.filter(({ role }) => role === "text").map(({ table }) => table);
  const identifiers = summary.identifier_columns.filter((x) => !options.keep_columns?.includes(x));
  return summary.tables
    .filter(({ table }) => !asked.includes(table))
    .map((table) => (
      <OneTable
        key={table.table}
        {...{ table, identifiers }}
        chosen={options.columns?.find((choice) => choice.table === table.table)}
        choose={(changes) => change(withChoice(options, table.table, changes))}
      />
    ));
}

interface Props {
  table: Schema["LoadedTable"];
  chosen?: Choice;
  /** They stay out until they are ticked in their own question. */
  identifiers: string[];
  choose: (changes: Partial<Choice>) => void;
}

function OneTable({ table, chosen, identifiers, choose }: Props) {
  const { text, name, columns, documents } = table;
  const [without, fields] = [chosen?.without ?? [], chosen?.as_fields ?? []];
  const roleOf = (column: string) =>
    without.includes(column) ? "out" : table.as_fields.includes(column) ? "field" : "metadata";
  const setRole = (column: string, role: string) => {
    const listed = (some: string[], own: string) =>
      some.filter((one) => one !== column).concat(role === own ? [column] : []);
    choose({ without: listed(without, "out"), as_fields: listed(fields, "field") });
  };
  const optionsOf = (some: string[]) =>
    some.map((column) => (
      <option key={column} value={column}>
        {column}
      </option>
    ));
  const others = text ? columns.filter((x) => x !== name && !identifiers.includes(x)) : [];
  return (
    <div role="group" aria-label={table.table} className="loaded-table stack tight small">
      <label className="check breakable">
        <input
          type="checkbox"
          checked={!chosen?.is_left_out}
          onChange={({ target }) => choose({ is_left_out: !target.checked })}
        />
        <strong>{table.table}</strong>
        <span className="quiet">{documents ? count(documents, "document") : "no document"}</span>
      </label>
      {!chosen?.is_left_out && (
        <div className="roles">
          <label>
            Text
            <select
              aria-label={`Take the texts of ${table.table} from`}
              value={text}
              onChange={({ target }) =>
                choose({ text: target.value, ...(target.value === name && { name: "" }) })
              }
            >
              <option value={text}>{text || "Choose a column"}</option>
              {optionsOf(columns)}
            </select>
          </label>
          {text && (
            <label>
              Name
              <select
                aria-label={`Name the documents of ${table.table} by`}
                value={name}
                onChange={({ target }) => choose({ name: target.value })}
              >
                <option value="">Their row’s number</option>
                {optionsOf(columns)}
              </select>
            </label>
          )}
          {others.map((column) => (
            <label key={column}>
              <span className="breakable">“{column}”</span>
              <select
                aria-label={`${column} becomes`}
                value={roleOf(column)}
                onChange={({ target }) => setRole(column, target.value)}
              >
                <option
                  value="metadata"
                  disabled={table.as_fields.includes(column) && !fields.includes(column)}
                >
                  Metadata
                </option>
                <option value="field">A field, for people to correct</option>
                <option value="out">Left out</option>
              </select>
            </label>
          ))}
        </div>
      )}
      {table.name_identifies && (
        <Notice tone="warning">
          <strong>{name}</strong> may identify a person. Every annotator will see its values as the
          documents’ names, and every export will have them.
        </Notice>
      )}
    </div>
  );
}
