/** What a load did, or would do, with each file. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";

export interface JobPath {
  project_id: number;
  job_id: number;
}

const PAGE_SIZE = 8;
const OTHER_OUTCOMES = [
  "duplicate",
  "repaired",
  "flagged",
  "skipped",
  "waiting",
  "refused",
] as const;

const outcomeOf = (row: Schema["ReportRow"]) => (row.waiting ? "waiting" : row.outcome);

export function useReport(path: JobPath, page: number, enabled = true) {
  return useQuery({
    queryKey: ["report", path.job_id, page],
    gcTime: 0, // a rename or a deletion takes names out of it
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/jobs/{job_id}/report/", {
          params: { path, query: { page, page_size: PAGE_SIZE } },
        }),
      ),
    enabled,
    staleTime: Infinity,
    placeholderData: page > 1 ? keepPreviousData : undefined,
  });
}

export function LoadReport({ path, preview }: { path: JobPath; preview: boolean }) {
  const [page, setPage] = useState(1);
  const { data: report, error } = useReport(path, page);
  if (!report) return <Failure error={error} />;
  const summary = report.summary && {
    ...report.summary,
    refused: report.summary.refused - report.summary.waiting,
  };
  return (
    <>
      {summary && (
        <div className="wrap">
          <p>
            {count(summary.loaded, "document")}
            {summary.mentions > 0 && ` with ${count(summary.mentions, "mention")}`}
            {summary.suggestions > 0 && ` with ${count(summary.suggestions, "suggestion")}`}{" "}
            {preview ? "will be loaded." : "loaded."}
            {summary.true_negatives > 0 && (
              <strong>
                {" "}
                {count(summary.true_negatives, "document")} with no mention {preview && "will be "}
                accepted as {summary.true_negatives === 1 ? "a true negative" : "true negatives"}.
              </strong>
            )}
            {summary.labels.length > 0 && ` New labels: ${summary.labels.join(", ")}.`}
          </p>
          {OTHER_OUTCOMES.filter((outcome) => summary[outcome]).map((outcome) => (
            <span key={outcome} className={`badge ${outcome}`}>
              {summary[outcome].toLocaleString("en")} {outcome}
            </span>
          ))}
        </div>
      )}
      {preview && summary && summary.samples.length > 0 && (
        <ul className="samples small" aria-label="The first documents">
          {summary.samples.map(({ name, text }, position) => (
            <li key={position}>
              <strong>{name}</strong>
              <p dir="auto">{text}</p>
            </li>
          ))}
        </ul>
      )}
      <table className="report small">
        <tbody>
          {report.results.map((row, position) => (
            <tr key={position}>
              <td>
                <span className={`badge ${outcomeOf(row)}`}>
                  {preview && row.outcome === "loaded" ? "new" : outcomeOf(row)}
                </span>
              </td>
              <th scope="row">{row.file}</th>
              <td>{row.message}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="spread small">
        <a href={`/api/v1/projects/${path.project_id}/jobs/${path.job_id}/report/csv/`} download>
          Download the report
        </a>
        <Pager page={page} size={PAGE_SIZE} total={report.count} onPage={setPage} />
      </div>
    </>
  );
}
