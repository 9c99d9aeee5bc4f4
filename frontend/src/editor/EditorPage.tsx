/** Fetches a document, and opens it in the editor. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client } from "../api/client";
import { useProject } from "../api/queries";
import { Page, Unavailable } from "../shell/Page";
import { Editor } from "./Editor";
import { outbox } from "./saving";

export function EditorPage({ projectId, documentId }: { projectId: number; documentId: number }) {
  // Each opening has a key of its own: a cached copy would have an old revision.
  const [opening, setOpening] = useState(Math.random);
  const project = useProject(projectId);
  const document = useQuery({
    queryKey: ["document", documentId, opening],
    queryFn: async ({ client: queries, queryKey }) => {
      const first = !queries.getQueryData(queryKey);
      if (first) await outbox.emptied();
      const fetched = await answer(
        client.GET("/api/v1/projects/{project_id}/documents/{document_id}/", {
          params: { path: { project_id: projectId, document_id: documentId } },
        }),
      );
      if (first) outbox.forgetRefusal(documentId);
      return fetched;
    },
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => state.data && state.data.suggestions_state !== "ready" && 2000,
  });
  if (!project.data || !document.data) {
    const error = project.error ?? document.error;
    return error ? <Unavailable error={error} /> : <Page />;
  }
  const trail = [
    { title: project.data.name, href: `/projects/${projectId}` },
    { title: document.data.name },
  ];
  return (
    <Page trail={trail}>
      <Editor
        key={opening}
        project={project.data}
        document={document.data}
        onReload={() => setOpening(Math.random())}
      />
    </Page>
  );
}
