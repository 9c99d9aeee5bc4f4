/** A model version's strict scores on the holdout. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { TypeScores } from "./TypeScores";

type Row = readonly [title: string, counts: Schema["Counts"] | undefined];

const ENOUGH = 50; // mentions

interface Props {
  version: Schema["ModelVersion"];
  isDemo: boolean;
  brief?: boolean;
}

export function VersionScores({ version, isDemo, brief }: Props) {
  const { scores } = version;
  const overall: Row[] = [
    ["All mentions", scores?.all],
    ["In sentences with a discontinuous one", scores?.sentences_with_discontinuous],
    ["Discontinuous only", scores?.discontinuous_only],
    ...(scores?.attributes ? [["Attributes", scores.attributes] as const] : []),
    ...(scores?.links ? [["Links", scores.links] as const] : []),
  ];
  const details: Record<string, Row[]> = {
    "By label": scores?.labels?.map((counts) => [counts.label, counts]) ?? [],
    "By how the holdout was annotated": [
      ["With suggestions", scores?.aided],
      ["Without, or loaded as finished", scores?.blind],
    ],
  };
  return (
    <>
      <p className="small">
        <strong>Version {version.number}</strong> <Origin version={version} />{" "}
        <span className="quiet">
          {version.preset ? `Preset ${version.preset}` : `System ${version.system}`}, encoder{" "}
          <span className="breakable">{version.encoder}</span>.
        </span>
      </p>
      {version.notice && <Notice tone="warning">{version.notice}</Notice>}
      {scores ? (
        <table className="scores small">
          <caption className="quiet">
            Strict scores on {count(version.holdout_documents, "holdout document")}, which it never
            trained on. F1 weighs wrong suggestions and missed mentions alike.
            {!brief &&
              ((scores.blind?.gold ?? 0) < ENOUGH
                ? " Too little was annotated without suggestions to tell whether they flatter it."
                : " People tend to accept what they see, so trust the score without suggestions.")}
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
          <Rows rows={overall} />
          {!brief &&
            Object.entries(details).map(([heading, rows]) => (
              <Rows key={heading} heading={heading} rows={rows} />
            ))}
        </table>
      ) : (
        <p className="quiet small">
          It has no scores yet. They come from the holdout, the seventh of the documents that never
          trains, and none of those was accepted.
        </p>
      )}
      {!brief && scores?.types && <TypeScores types={scores.types} />}
    </>
  );
}

function Origin({ version }: Pick<Props, "version">) {
  if (version.imported_from) return <>was imported from {version.imported_from}.</>;
  return (
    <>
      learned from {count(version.training_documents, "document")} with{" "}
      {count(version.mentions, "mention")}
      {version.out_of_reach > 0 &&
        `. It can’t express ${version.out_of_reach} of them, such as any that end inside a word`}
      .
    </>
  );
}

function Rows({ heading, rows }: { heading?: string; rows: Row[] }) {
  return (
    <tbody>
      {heading && rows.length > 0 && (
        <tr>
          <th scope="rowgroup" colSpan={4}>
            {heading}
          </th>
        </tr>
      )}
      {rows.map(([title, counts]) => (
        <tr key={title}>
          <th scope="row" className="breakable">
            {title} <span className="quiet">({counts?.gold ?? 0})</span>
          </th>
          {[counts?.precision, counts?.recall, counts?.f1].map((figure, column) => (
            <td key={column}>{counts?.gold ? figure?.toFixed(1) : "–"}</td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}
