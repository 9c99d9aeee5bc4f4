/** A project's loads, each with its report and a way to undo it. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { isActive } from "../api/queries";
import { Dialog } from "../shell/Dialog";
import { JobProgress } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count, moment } from "../shell/wording";
import { LoadReport } from "./LoadReport";
import { UndoLoad } from "./UndoLoad";

const PAGE_SIZE = 10;

export function useLoads(project_id: number, page = 1) {
  return useQuery({
    queryKey: [project_id, "loads", page],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/loads/", {
          params: { path: { project_id }, query: { page, page_size: PAGE_SIZE } },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Boolean(state.data?.results.some(isActive)) && 2000,
  });
}

export function PastLoads({ projectId, onClose }: { projectId: number; onClose: () => void }) {
  const [page, setPage] = useState(1);
  const [undoing, setUndoing] = useState<number>();
  const { data, error } = useLoads(projectId, page);
  return (
    <>
      <Dialog title="Past loads" wide onClose={onClose}>
        <Failure error={error} />
        <ul className="places">
          {data?.results.map((load) => (
            <PastLoad key={load.id} {...{ projectId, load }} onUndo={() => setUndoing(load.id)} />
          ))}
        </ul>
        <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
      </Dialog>
      {undoing && (
        <UndoLoad
          path={{ project_id: projectId, job_id: undoing }}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </>
  );
}

interface LoadProps {
  projectId: number;
  load: Schema["PastLoad"];
  onUndo: () => void;
}

function PastLoad({ projectId, load, onUndo }: LoadProps) {
  const [isOpen, setOpen] = useState(false);
  const { documents, first_file, is_undone, state } = load;
  const active = isActive(load);
  return (
    <li className="stack tight">
      <div className="spread">
        <div>
          <strong>
            {active
              ? "Under way"
              : documents === null
                ? "Stopped"
                : documents
                  ? count(documents, "document")
                  : "No new document"}
          </strong>{" "}
          {is_undone ? (
            <span className="badge">undone</span>
          ) : (
            first_file && `starting with ${first_file}`
          )}
          <p className="quiet small">
            {moment(load.created_at)} · {load.username ?? "by command"} · load {load.id}
          </p>
        </div>
        {!active && (
          <div className="wrap small">
            <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              Report
            </button>
            {load.can_undo && <button onClick={onUndo}>Undo…</button>}
          </div>
        )}
      </div>
      {active && <JobProgress projectId={projectId} job={load} title="Loading" />}
      {isOpen && state === "failed" && <Notice tone="error">{load.error}</Notice>}
      {isOpen && <LoadReport path={{ project_id: projectId, job_id: load.id }} preview={false} />}
    </li>
  );
}
