/** An upload from its preview, through any questions and the load, to the report. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { isActive, useRefresh } from "../api/queries";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { ColumnQuestions } from "./ColumnQuestions";
import { EncodingQuestions } from "./EncodingQuestions";
import { LoadReport, useReport } from "./LoadReport";
import { discard, load, type Upload } from "./upload";

interface Props {
  upload: Upload;
  first: Schema["Job"];
  onClose: () => void;
}

export function Loading({ upload, first, onClose }: Props) {
  const projectId = upload.project_id;
  const [{ started, options }, setStep] = useState({
    started: first,
    options: { preview: true } as Schema["LoadRequest"],
  });
  const [accepted, setAccepted] = useState(false);
  const [suggested, setSuggested] = useState(false);
  const start = useMutation({
    mutationFn: async (changes: Schema["LoadRequest"]) => {
      const wanted = { ...options, accepted, as_suggestions: suggested, ...changes };
      setStep({ started: await load(upload, wanted), options: wanted });
    },
  });
  const path = { project_id: projectId, job_id: started.id };
  const { data: job = started, error } = useQuery({
    queryKey: [projectId, "job", started.id],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/jobs/{job_id}/", { params: { path } })),
    refetchInterval: ({ state }) => isActive(state.data ?? started) && 500,
  });
  const active = isActive(job);
  const summary = useReport(path, 1, !active).data?.summary;
  // The questions keep their place and their state while an answer is previewed.
  const [asked, setAsked] = useState(summary);
  if (summary && summary !== asked) setAsked(summary);
  const refresh = useRefresh(projectId);
  const stored = !options.preview && !active;
  useEffect(() => {
    if (stored) void refresh();
  }, [stored, refresh]);

  const close = () => {
    if (!stored || job.state !== "succeeded") void discard(upload);
    onClose();
  };
  const title = options.preview ? "Preview" : active ? "Loading" : "Load report";
  return (
    <section className="card stack" aria-label="Add documents">
      <h2>{title}</h2>
      {job.state === "failed" && <Notice tone="error">{job.error}</Notice>}
      {job.state === "cancelled" && <Notice>It was cancelled.</Notice>}
      <Failure error={start.error ?? error} />
      {options.preview && asked && (
        <fieldset className="questions bare stack" disabled={start.isPending || active}>
          <EncodingQuestions summary={asked} options={options} change={start.mutate} />
          <ColumnQuestions summary={asked} options={options} change={start.mutate} />
          {!accepted && (asked.mentions > 0 || asked.has_predictions || suggested) && (
            <label className="check small">
              <input
                type="checkbox"
                checked={suggested}
                onChange={() => {
                  setSuggested(!suggested);
                  start.mutate({ as_suggestions: !suggested, all_read: undefined });
                }}
              />
              The annotations are another system’s output: load them as suggestions
            </label>
          )}
          {!suggested && (asked.annotated > 0 || asked.doubtful_negatives) && (
            <label className="check small">
              <input
                type="checkbox"
                checked={accepted}
                onChange={() => {
                  setAccepted(!accepted);
                  start.mutate({ accepted: !accepted });
                }}
              />
              The annotations are finished: accept them, so that they train the model
            </label>
          )}
          {(asked.doubtful_negatives || options.all_read !== undefined) && (
            <label className="check small">
              <input
                type="checkbox"
                checked={Boolean(options.all_read)}
                onChange={() => start.mutate({ all_read: !options.all_read })}
              />
              Every text was read: in finished annotations, a record without spans is a true
              negative
            </label>
          )}
        </fieldset>
      )}
      {active && <JobProgress projectId={projectId} job={job} title={title} />}
      {!active && <LoadReport key={job.id} path={path} preview={Boolean(options.preview)} />}
      {!active && (
        <div className="wrap">
          {options.preview && summary && summary.loaded + summary.duplicate > 0 && (
            <button
              className="primary"
              disabled={
                start.isPending || !(summary.loaded || accepted || options.keep_columns?.length)
              }
              onClick={() => start.mutate({ preview: false })}
            >
              Load {summary.loaded ? count(summary.loaded, "document") : ""}
            </button>
          )}
          <button onClick={close}>{options.preview ? "Discard" : "Close"}</button>
        </div>
      )}
    </section>
  );
}
