/** Deletes the ticked documents, after saying whose work would go. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { untilDone } from "../bulk/changes";
import { Confirm } from "../shell/Confirm";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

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
  const { data, error, refetch } = useQuery({
    queryKey: ["deleting", projectId, chosen],
    queryFn: () => send(true),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const refresh = useRefresh(projectId);
  return (
    <Confirm
      title="Delete documents"
      verb={data ? `Delete ${count(data.documents, "document")}` : "Delete"}
      isReady={Boolean(data?.documents)}
      act={() =>
        stillAsShown(data, refetch)
          .then(() => untilDone(() => send(false)))
          .finally(refresh)
          .then(onDeleted)
      }
      onClose={onClose}
    >
      <p>Their texts, everyone’s work on them and its history go for good. Backups keep them.</p>
      {data && <Losses {...data} />}
      <Failure error={error} />
    </Confirm>
  );
}

/** A colleague may have gone on working while the question was open. */
export async function stillAsShown<T>(
  shown: T,
  refetch: (options: { throwOnError: true }) => Promise<{ data?: T }>,
) {
  const { data } = await refetch({ throwOnError: true });
  if (JSON.stringify(data) !== JSON.stringify(shown)) {
    throw new Error("Nothing was deleted, since this has changed meanwhile. Read it again.");
  }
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
