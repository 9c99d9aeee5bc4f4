/** The documents that the model failed on and passed over, each with its cause. */
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

const ROUTE = "/api/v1/projects/{project_id}/learning/unread/";

interface Props {
  projectId: number;
  learning: Schema["Learning"];
  isManager: boolean;
  /** How far the suggestions have come. It is left out when only unread documents remain. */
  children: ReactNode;
}

export function UnreadDocuments({ projectId, learning, isManager, children }: Props) {
  const { current, preannotation: job, waiting_documents: waiting } = learning;
  const { data: unread } = useQuery({
    queryKey: [projectId, "unread", current?.number, job?.id, waiting],
    queryFn: () => answer(client.GET(ROUTE, inProject(projectId))),
    placeholderData: (last) => last,
  });
  const retry = useMutation({
    mutationFn: () => answer(client.POST(ROUTE, inProject(projectId))),
    onSettled: useRefresh(projectId),
  });
  if (!unread?.count) return children;
  const hasOthers = waiting > 0 || learning.outdated_documents > 0;
  const more = unread.count - unread.documents.length;
  return (
    <>
      {hasOthers && children}
      <Notice tone="warning">
        <p>
          Version {current?.number} could not read {count(unread.count, "document")}.
          {!hasOthers && " The other open documents have its suggestions."}
        </p>
        {unread.documents.map(({ id, name, cause }) => (
          <p key={id}>
            <Link href={`/projects/${projectId}/documents/${id}`}>{name}</Link>: {cause}
          </p>
        ))}
        {more > 0 && <p>And {count(more, "more document")}.</p>}
        {isManager && (
          <button disabled={retry.isPending} onClick={() => retry.mutate()}>
            Try again
          </button>
        )}
      </Notice>
      <Failure error={retry.error} />
    </>
  );
}
