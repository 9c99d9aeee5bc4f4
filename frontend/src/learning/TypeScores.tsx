/** For each type of attribute and link, the model against the rule, and which of them suggests it. */
import type { Schema } from "../api/client";
import { marginOf } from "./scores";

const WHO = { model: "The model", rule: "The rule", nothing: "Nothing yet" };

interface Props {
  types: Schema["TypeScores"][];
  documents: number;
}

export function TypeScores({ types, documents }: Props) {
  const f1 = (counts: Schema["Counts"] | null) =>
    counts && marginOf(counts.f1, counts.gold, documents) ? Math.round(counts.f1) : "–";
  return (
    <table className="scores small">
      <caption className="quiet">
        Rough scores, given the right mentions, or – for too few. At first a rule suggests, such as
        “no” for negation. A type passes to the model once that leaves clearly less to correct.
      </caption>
      <thead>
        <tr>
          <th>Attributes and links</th>
          <th>Model</th>
          <th>Rule</th>
          <th>Suggested by</th>
        </tr>
      </thead>
      <tbody>
        {types.map(({ kind, name, model, rule, suggested_by }) => (
          <tr key={`${kind} ${name}`}>
            <th scope="row" className="breakable">
              {name} <span className="quiet">({(model ?? rule)?.gold ?? 0})</span>
            </th>
            <td>{f1(model)}</td>
            <td>{f1(rule)}</td>
            <td>{WHO[suggested_by]}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
