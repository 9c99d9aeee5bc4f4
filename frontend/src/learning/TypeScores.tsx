/** For each type of attribute and link, the model against the rule, and which of them suggests it. */
import type { Schema } from "../api/client";

const WHO = { model: "The model", rule: "The rule", nothing: "Nothing yet" };

const f1 = (counts: Schema["Counts"] | null) => (counts?.gold ? counts.f1.toFixed(1) : "–");

export function TypeScores({ types }: { types: Schema["TypeScores"][] }) {
  return (
    <table className="scores small">
      <caption className="quiet">
        F1 of attributes and links, given the right mentions. A type that has a rule passes to the
        model once that leaves clearly less to correct.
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
