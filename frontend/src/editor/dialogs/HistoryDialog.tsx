/** Who changed what in this work, and going back to how it was. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inDocument } from "../../api/client";
import { randomId } from "../../api/ids";
import { Dialog } from "../../shell/Dialog";
import { Failure } from "../../shell/Notice";
import { Pager } from "../../shell/Pager";
import { count, moment } from "../../shell/wording";
import { offer } from "../focus";
import { suggestionOf } from "../opening";
import { outbox } from "../saving/delivery";
import type { OpenDocument } from "../saving/openDocument";

const PATH = "/api/v1/projects/{project_id}/documents/{document_id}/history/";
const PAGE_SIZE = 50;

export function HistoryDialog({ open, onClose }: { open: OpenDocument; onClose: () => void }) {
  const { params } = inDocument(open.ids.projectId, open.ids.documentId);
  const [page, setPage] = useState(1);
  const { data, error, refetch } = useQuery({
    queryKey: ["history", open.ids, page],
    queryFn: async () => {
      await outbox.emptied(open.ids.documentId);
      return answer(
        client.GET(PATH, {
          params: { ...params, query: { work: open.ids.work, page, page_size: PAGE_SIZE } },
        }),
      );
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const restore = useMutation({
    mutationFn: async (to: number) => {
      await answer(
        client.POST(PATH, {
          params,
          body: { id: randomId(), work: open.ids.work, revision: data?.revision ?? 0, to },
        }),
      );
      const document = await open.refresh();
      open.news.set({ document, elsewhere: null });
      open.run(offer(document.suggestions.map(suggestionOf)));
    },
    onSuccess: onClose,
    onError: () => refetch(),
  });
  return (
    <Dialog title="History" onClose={onClose}>
      <Failure error={error ?? restore.error} />
      <p className="quiet small">
        {data?.count === 0
          ? "Nothing has been changed yet."
          : "Restoring brings back the mentions and suggestions as they were after that step, and reopens a finished document. It is a new step, and so nothing is lost."}
      </p>
      <ul className="places">
        {data?.results.map(({ revision, at, username, changes, mentions }) => (
          <li key={revision} className="spread unbroken small" aria-label={`Step ${revision}`}>
            <div>
              <p className="quiet">
                {moment(at)} · {username || "as it began"} · {count(mentions, "mention")}
              </p>
              {changes.map((change, line) => (
                <p key={line}>{change}</p>
              ))}
            </div>
            {revision !== data.revision && (
              <button disabled={restore.isPending} onClick={() => restore.mutate(revision)}>
                Restore
              </button>
            )}
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </Dialog>
  );
}
