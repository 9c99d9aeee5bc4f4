/** The table. Each number opens its sentences, and a suggested one stands apart. */
import type { CSSProperties } from "react";
import type { Schema } from "../api/client";
import type { Measure } from "./question";
import type { Cell } from "./Sentences";

type Heading = Schema["Heading"];
interface Props {
  table: Schema["ResultTable"];
  measure: Measure;
  onCell: (cell: Cell) => void;
}

export function CountTable({ table, measure, onCell }: Props) {
  const plain = table.rows.filter((row) => !row.is_gap);
  const most = Math.max(1, ...plain.flatMap((row) => row.cells.map((cell) => cell[measure])));
  const cell = (counts: Schema["ResultCount"], row?: Heading, column?: Heading) => {
    const title = [row?.title, column?.title].filter(Boolean).join(" · ") || "All";
    const number = (amount: number, suggested: boolean) =>
      amount > 0 && (
        <button
          className={suggested ? "plain suggested" : "plain"}
          aria-label={`${title}: ${amount}${suggested ? " suggested" : ""}`}
          onClick={() => onCell({ row: row?.key, column: column?.key, suggested, title })}
        >
          {suggested && "+"}
          {amount.toLocaleString("en")}
        </button>
      );
    const share = row && column && !row.is_gap && !column.is_gap ? counts[measure] / most : 0;
    return (
      <td key={column?.key ?? ""} style={{ "--share": share } as CSSProperties}>
        {number(counts[measure], false)} {number(counts[`suggested_${measure}`], true)}
      </td>
    );
  };
  return (
    <div className="sideways">
      <table className="scores counts small">
        <thead>
          <tr>
            <th scope="col">
              {table.row_title}
              {table.column_title && ` by ${table.column_title}`}
            </th>
            <th scope="col">All</th>
            {table.columns.map(({ key, title, code, is_gap }) => (
              <th key={key} scope="col" title={code || title} className={is_gap ? "gap" : ""}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row) => (
            <tr key={row.key}>
              <th scope="row" className={row.is_gap ? "gap" : ""}>
                {row.title} {row.code !== row.title && <span className="quiet">{row.code}</span>}
              </th>
              {cell(row.total, row)}
              {row.cells.map((counts, at) => cell(counts, row, table.columns[at]))}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">All {measure}</th>
            {cell(table.total)}
            {table.columns.map((column) => cell(column.total, undefined, column))}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
