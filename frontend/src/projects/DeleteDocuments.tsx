/** Deletes the ticked documents, after saying whose work would go. */
import { answer, client, inProject, type Schema } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { useDeletion } from "./useDeletion";

interface Props {
  projectId: number;
  chosen: Schema["DocumentsDeletionRequest"];
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteDocuments({ projectId, chosen, onDeleted, onClose }: Props) {
  const send = (preview: boolean) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/documents/deletion/", {
        ...inProject(projectId),
        body: { ...chosen, preview },
      }),
    );
  const { data, error, act } = useDeletion(projectId, ["deleting", projectId, chosen], send);
  return (
    <Confirm
      title="Delete documents"
      verb={data ? `Delete ${count(data.documents, "document")}` : "Delete"}
      isReady={Boolean(data?.documents)}
      act={() => act().then(onDeleted)}
      onClose={onClose}
    >
      <p>Their texts, everyone’s work on them and its history go for good. Backups keep them.</p>
      {data && <Losses {...data} />}
      <Failure error={error} />
    </Confirm>
  );
}

export function Losses({ accepted, work }: Pick<Schema["Losses"], "accepted" | "work">) {
  if (!accepted && !work.length) return <p className="quiet">Nobody has worked on them.</p>;
  return (
    <Notice tone="warning">
      {accepted > 0 && <p>Accepted among them: {count(accepted, "document")}.</p>}
      {work.map(({ username, documents }) => (
        <p key={username}>
          The work of {username} on {count(documents, "document")} will be lost.
        </p>
      ))}
    </Notice>
  );
}
