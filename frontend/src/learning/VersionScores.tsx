/** A model version's strict scores on the holdout. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { count } from "../shell/wording";

const SUBSETS = [
  ["all", "All mentions"],
  ["sentences_with_discontinuous", "In sentences with a discontinuous one"],
  ["discontinuous_only", "Discontinuous only"],
] as const;

interface Props {
  version: Schema["ModelVersion"];
  isDemo: boolean;
}

export function VersionScores({ version, isDemo }: Props) {
  const { scores } = version;
  return (
    <>
      <p className="small">
        <strong>Version {version.number}</strong> learned from{" "}
        {count(version.training_documents, "document")} with {count(version.mentions, "mention")}
        {version.out_of_reach > 0 &&
          `. It can’t express ${version.out_of_reach} of them, such as any that end inside a word`}
        .{" "}
        <span className="quiet">
          Preset {version.preset}, encoder <span className="breakable">{version.encoder}</span>.
        </span>
      </p>
      {version.notice && <Notice tone="warning">{version.notice}</Notice>}
      {!version.is_current && (
        <Notice tone="warning">Another version is in use. {version.verdict}</Notice>
      )}
      {scores ? (
        <table className="scores small">
          <caption className="quiet">
            Strict scores on {count(version.holdout_documents, "holdout document")}.
            {isDemo && " Invented text says nothing of accuracy on yours."}
          </caption>
          <thead>
            <tr>
              <td />
              <th>Precision</th>
              <th>Recall</th>
              <th>F1</th>
            </tr>
          </thead>
          <tbody>
            {SUBSETS.map(([subset, title]) => {
              const { precision, recall, f1, gold } = scores[subset];
              return (
                <tr key={subset}>
                  <th scope="row">
                    {title} <span className="quiet">({gold})</span>
                  </th>
                  {[precision, recall, f1].map((figure, column) => (
                    <td key={column}>{gold ? figure.toFixed(1) : "–"}</td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      ) : (
        <p className="quiet small">
          It has no scores, since no holdout document is accepted yet. About one in seven is one.
        </p>
      )}
    </>
  );
}
