/** Fetches a document, unless it has been fetched ahead, and opens it in the editor. */
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useProject } from "../api/queries";
import { Page, Unavailable } from "../shell/Page";
import { Editor } from "./Editor";
import { fetchDocument, outbox } from "./saving/delivery";
import { handedOverAs, handOver, openDocument } from "./saving/recent";

export function EditorPage({ projectId, documentId }: { projectId: number; documentId: number }) {
  const project = useProject(projectId);
  const [given] = useState(() => handedOverAs(documentId));
  useEffect(() => handOver(undefined), []);
  // Each opening has a key of its own: a cached copy would have an old revision.
  const [opening] = useState(Math.random);
  const fetched = useQuery({
    queryKey: ["opening", opening],
    queryFn: async () => {
      await outbox.emptied(documentId);
      return openDocument(projectId, await fetchDocument({ projectId, documentId }));
    },
    enabled: !given,
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
  });
  const open = given ?? fetched.data;
  if (!project.data || !open) {
    const error = project.error ?? fetched.error;
    return error ? <Unavailable error={error} /> : <Page />;
  }
  const trail = [
    { title: project.data.name, href: `/projects/${projectId}` },
    { title: open.news.state().document.name },
  ];
  return (
    <Page trail={trail}>
      <Editor project={project.data} open={open} isFresh={!given} />
    </Page>
  );
}
