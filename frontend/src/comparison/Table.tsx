/** One analysis, with its plot. */
import type { Schema } from "../api/client";

interface Props {
  table: Schema["Table"];
  onCell: (row: number, column: number) => void;
}

export function Table({ table, onCell }: Props) {
  return (
    <section className="card stack tight" aria-label={table.title}>
      <h2>{table.title}</h2>
      {table.note && <p className="quiet small">{table.note}</p>}
      {table.plot && <img className="plot" src={table.plot} alt="A plot of the table below" />}
      <div className="sideways">
        <table className="scores analysis small">
          <thead>
            <tr>
              <td />
              {table.columns.map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map(({ title, cells }, row) => (
              <tr key={row}>
                <th>{title}</th>
                {cells.map(({ text, has_examples }, column) => (
                  <td key={column}>
                    {has_examples ? (
                      <button className="plain" onClick={() => onCell(row, column)}>
                        {text}
                      </button>
                    ) : (
                      text
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
