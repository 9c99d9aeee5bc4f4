/** An upload from its preview, through any questions and the load, to the report. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { isActive, useRefresh } from "../api/queries";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { ColumnQuestions } from "./ColumnQuestions";
import { EncodingQuestions } from "./EncodingQuestions";
import { LabelChoices } from "./LabelChoices";
import { LoadReport, useReport } from "./LoadReport";
import { useLoads } from "./PastLoads";
import { TableChoices } from "./TableChoices";
import { UndoLoad } from "./UndoLoad";
import { discard, load, type Upload } from "./upload";

/** An upload's last job, and what that was asked to do. */
export interface Step {
  upload: Upload;
  job: Schema["Job"];
  options: Schema["LoadRequest"];
}

interface Props {
  step: Step;
  onStep: (step: Step) => void;
  onClose: () => void;
  /** Further files are on their way. */
  isAdding: boolean;
  /** The means to add some. */
  children: ReactNode;
}

export function Loading({ step, onStep, onClose, isAdding, children }: Props) {
  const { upload, job: started, options } = step;
  const projectId = upload.project_id;
  const start = useMutation({
    mutationFn: async (changes: Schema["LoadRequest"]) => {
      const wanted = { ...options, ...changes };
      onStep({ upload, job: await load(upload, wanted), options: wanted });
    },
  });
  const shown = start.isPending ? { ...options, ...start.variables } : options;
  const [accepted, suggested] = [Boolean(shown.accepted), Boolean(shown.as_suggestions)];
  const [isUndoing, setUndoing] = useState(false);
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

  const isBusy = start.isPending || isAdding;
  const changesEarlier =
    accepted ||
    options.update_metadata ||
    options.keep_columns?.length ||
    options.columns?.some(({ as_fields }) => as_fields?.length);
  const past = useLoads(projectId).data?.results;
  const canUndo = stored && past?.some(({ id, can_undo }) => id === job.id && can_undo);

  const close = () => {
    if (!stored || job.state !== "succeeded") void discard(upload).then(refresh);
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
        <fieldset className="questions bare stack" disabled={isBusy || active}>
          <EncodingQuestions summary={asked} options={options} change={start.mutate} />
          <ColumnQuestions summary={asked} options={options} change={start.mutate} />
          <TableChoices summary={asked} options={shown} change={start.mutate} />
          <LabelChoices
            projectId={projectId}
            summary={asked}
            options={options}
            change={start.mutate}
          />
          {asked.other_metadata > 0 && (
            <label className="check small">
              <input
                type="checkbox"
                checked={Boolean(shown.update_metadata)}
                onChange={({ target }) => start.mutate({ update_metadata: target.checked })}
              />
              Update the metadata of {count(asked.other_metadata, "document")} that{" "}
              {asked.other_metadata === 1 ? "is" : "are"} loaded already
            </label>
          )}
          {!accepted && (asked.mentions > 0 || asked.has_predictions || suggested) && (
            <label className="check small">
              <input
                type="checkbox"
                checked={suggested}
                onChange={() => start.mutate({ as_suggestions: !suggested, all_read: undefined })}
              />
              The annotations are another system’s output: load them as suggestions
            </label>
          )}
          {!suggested && (asked.annotated > 0 || asked.doubtful_negatives) && (
            <label className="check small">
              <input
                type="checkbox"
                checked={accepted}
                onChange={() => start.mutate({ accepted: !accepted })}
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
              disabled={isBusy || !(summary.loaded || changesEarlier)}
              onClick={() => start.mutate({ preview: false })}
            >
              Load {summary.loaded ? count(summary.loaded, "document") : ""}
            </button>
          )}
          <button onClick={close}>{options.preview ? "Discard" : "Close"}</button>
          {canUndo && <button onClick={() => setUndoing(true)}>Undo this load…</button>}
        </div>
      )}
      {children}
      {isUndoing && <UndoLoad path={path} onUndone={close} onClose={() => setUndoing(false)} />}
    </section>
  );
}
