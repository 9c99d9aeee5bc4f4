/** A model version's strict scores on the holdout. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { marginOf, scoreInWords, whyNoScore } from "./scores";
import { TypeScores } from "./TypeScores";

type Row = readonly [title: string, counts: Schema["Counts"] | undefined];

const ENOUGH = 50; // mentions
const inTen = (percent: number) => Math.round(percent / 10);

interface Props {
  version: Schema["ModelVersion"];
  isDemo: boolean;
  brief?: boolean;
}

export function VersionScores({ version, isDemo, brief }: Props) {
  const { scores, holdout_documents: documents } = version;
  const margin = scores && marginOf(scores.all.f1, scores.all.gold, documents);
  const overall: Row[] = [
    ["All mentions", scores?.all],
    ["Those in sentences with a gap", scores?.sentences_with_discontinuous],
    ["Those with a gap", scores?.discontinuous_only],
    ...(scores?.attributes ? [["Attributes", scores.attributes] as const] : []),
    ...(scores?.links ? [["Links", scores.links] as const] : []),
  ];
  const details: Record<string, Row[]> = {
    "By label": scores?.labels?.map((counts) => [counts.label, counts]) ?? [],
    "By how the test documents were annotated": [
      ["With suggestions", scores?.aided],
      ["Without, or loaded as finished", scores?.blind],
    ],
  };
  return (
    <>
      <p className="small">
        <strong>Version {version.number}</strong> <Origin version={version} brief={brief} />{" "}
        {scores && margin
          ? `Tested on ${count(documents, "other document")}, about ${inTen(scores.all.precision)} in 10 of its suggestions were right, and it found about ${inTen(scores.all.recall)} in 10 mentions.`
          : whyNoScore(scores?.all.gold ?? 0, documents)}
        {isDemo && " Invented text says nothing of accuracy on yours."}
      </p>
      {version.notice && <Notice tone="warning">{version.notice}</Notice>}
      {!brief && scores && margin && (
        <>
          <table className="scores small">
            <caption className="quiet">
              Out of 100. Only the exact words with the right label count. The score (F1) weighs
              wrong suggestions and missed mentions alike, and may be off by as much as it says.
              {(scores.blind?.gold ?? 0) < ENOUGH
                ? " Too little was annotated without suggestions to tell whether they flatter it."
                : " People tend to accept what they see, so trust the score without suggestions."}
            </caption>
            <thead>
              <tr>
                <td />
                <th title="The share of its suggestions that were right (precision)">Right</th>
                <th title="The share of the mentions that it found (recall)">Found</th>
                <th>Score</th>
              </tr>
            </thead>
            <Rows rows={overall} documents={documents} />
            {Object.entries(details).map(([heading, rows]) => (
              <Rows key={heading} {...{ heading, rows, documents }} />
            ))}
          </table>
          {scores.types && <TypeScores types={scores.types} documents={documents} />}
        </>
      )}
      {!brief && (
        <p className="quiet small">
          {version.preset ? `Trained as “${version.preset}”` : `Method: ${version.system}`}.
          Language model: <span className="breakable">{version.encoder}</span>.
        </p>
      )}
    </>
  );
}

function Origin({ version, brief }: Omit<Props, "isDemo">) {
  if (version.imported_from) return <>was imported from {version.imported_from}.</>;
  return (
    <>
      learned from {count(version.training_documents, "document")} with{" "}
      {count(version.mentions, "mention")}
      {!brief &&
        version.out_of_reach > 0 &&
        `. It can’t express ${version.out_of_reach} of them, such as any that end inside a word`}
      .
    </>
  );
}

function Rows({ heading, rows, documents }: { heading?: string; rows: Row[]; documents: number }) {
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
          {counts && marginOf(counts.f1, counts.gold, documents) ? (
            <>
              <td>{Math.round(counts.precision)}</td>
              <td>{Math.round(counts.recall)}</td>
              <td>{scoreInWords(counts.f1, counts.gold, documents)}</td>
            </>
          ) : (
            <td colSpan={3} className="quiet">
              too few to tell
            </td>
          )}
        </tr>
      ))}
    </tbody>
  );
}
