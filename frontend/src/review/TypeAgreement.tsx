/** A pair's agreement on attributes, relations, events, roles, equivalences and fields. */
import { Link } from "wouter";
import type { Schema } from "../api/client";

const PARTS: Record<Schema["TypeTally"]["part"], string> = {
  attribute: "Attributes",
  relation: "Relations",
  event: "Whole events",
  role: "Roles",
  equivalence: "Equivalences",
  field: "Fields",
};

export function TypeAgreement({ projectId, pair }: { projectId: number; pair: Schema["Pair"] }) {
  const { first, second, by_type } = pair;
  if (!by_type.length) return null;
  return (
    <table className="scores small agreement">
      <thead>
        <tr>
          <td />
          <th>Of each</th>
          <th>Strict F1</th>
          <th>Shared F1</th>
          <th>Kappa</th>
          <td />
        </tr>
      </thead>
      {Object.entries(PARTS).map(([part, title]) => {
        const rows = by_type.filter((row) => row.part === part);
        return (
          rows.length > 0 && (
            <tbody key={part}>
              <tr>
                <th scope="rowgroup" colSpan={6}>
                  {title}
                </th>
              </tr>
              {rows.map(({ type, ...tally }) => (
                <tr key={type}>
                  <th scope="row">{type}</th>
                  <td>
                    {tally.first} / {tally.second}
                  </td>
                  <td>{tally.strict_f1?.toFixed(1) ?? "–"}</td>
                  <td>{tally.shared_f1?.toFixed(1) ?? "–"}</td>
                  <td>
                    {tally.kappa?.toFixed(2) ?? "–"}{" "}
                    {tally.rated > 0 && <span className="quiet">of {tally.rated}</span>}
                  </td>
                  <td>
                    <Link
                      href={`/projects/${projectId}/review?${new URLSearchParams({ first, second, part, type })}`}
                    >
                      Disagreements
                    </Link>
                  </td>
                </tr>
              ))}
            </tbody>
          )
        );
      })}
    </table>
  );
}

export const partNamed = (name: string | undefined) =>
  Object.keys(PARTS).find((part): part is keyof typeof PARTS => part === name);
