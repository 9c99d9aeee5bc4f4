/** Undoes a load, after saying whose work would go. */
import { answer, client } from "../api/client";
import { Losses } from "../projects/DeleteDocuments";
import { useDeletion } from "../projects/useDeletion";
import { Confirm } from "../shell/Confirm";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";
import type { JobPath } from "./LoadReport";

interface Props {
  path: JobPath;
  onUndone?: () => void;
  onClose: () => void;
}

export function UndoLoad({ path, onUndone, onClose }: Props) {
  const send = (preview: boolean) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/loads/{job_id}/undo/", {
        params: { path },
        body: { preview },
      }),
    );
  const { data, error, act } = useDeletion(path.project_id, ["unloading", path.job_id], send);
  return (
    <Confirm
      title={`Undo load ${path.job_id}`}
      verb={data?.documents ? `Delete ${count(data.documents, "document")}` : "Undo it"}
      isReady={Boolean(data)}
      act={() => act().then(onUndone)}
      onClose={onClose}
    >
      {data && data.documents > 0 && (
        <p>
          It brought {count(data.documents, "document")}. Their texts, everyone’s work on them and
          its history go for good. Backups keep them.
        </p>
      )}
      {data && (data.documents > 0 || data.work.length > 0) && <Losses {...data} />}
      {!!data?.later_loads.length && (
        <p>What was added to them later goes too: load {data.later_loads.join(", load ")}.</p>
      )}
      {data && data.restored > 0 && (
        <p>
          What it added to {count(data.restored, "earlier document")} is taken back. People’s own
          work on those stays. Those that only this load had finished are open again.
        </p>
      )}
      {!!data?.labels.length && <p>These labels go with it: {data.labels.join(", ")}.</p>}
      {!!data?.labels_kept.length && (
        <p>These labels stay, since other work has them: {data.labels_kept.join(", ")}.</p>
      )}
      <Failure error={error} />
    </Confirm>
  );
}
