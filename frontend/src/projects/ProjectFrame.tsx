/** What a project's pages share: its name, its progress, and the way between them. */
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import type { Schema } from "../api/client";
import { nextDocument, useProject, useRefresh } from "../api/queries";
import { outbox } from "../editor/saving/delivery";
import { Failure, Notice } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { Completion } from "./Completion";
import { NextStep } from "./NextStep";
import { may } from "./roles";
import { PAGES, type Tab, Tabs } from "./Tabs";

interface Props {
  projectId: number;
  tab: Tab;
  children: (project: Schema["Project"]) => ReactNode;
}

export function ProjectFrame({ projectId, tab, children }: Props) {
  const { data: project, error, refetch } = useProject(projectId);
  const [, navigate] = useLocation();
  const home = `/projects/${projectId}`;
  const annotate = useMutation({
    // Or one that has just been accepted would still count as open.
    mutationFn: () => outbox.emptied().then(() => nextDocument(projectId)),
    onSuccess: (id) => (id === null ? refetch() : navigate(`${home}/documents/${id}`)),
  });
  const refresh = useRefresh(projectId);
  useEffect(() => {
    // Someone who comes from the editor may be here before their last edits are saved.
    if (outbox.state().waiting) void outbox.emptied().then(refresh);
  }, [refresh]);
  if (!project) return error ? <Unavailable error={error} /> : <Page />;
  const [title, { least }] = [project.name, PAGES[tab]];
  return (
    <Page trail={tab !== "List" ? [{ title, href: home }, { title: tab }] : [{ title }]}>
      <main className="page">
        <div className="columns heading">
          <div className="stack tight">
            <h1>{project.name}</h1>
            {project.is_demo && (
              <p className="quiet">Invented posts and notes, with model-labelled mentions.</p>
            )}
            <Completion counts={project.documents} />
          </div>
          <NextStep project={project} tab={tab} onAnnotate={() => annotate.mutate()} />
        </div>
        <Tabs project={project} tab={tab} />
        <Failure error={annotate.error ?? error} />
        {annotate.data === null && project.documents.open > 0 && (
          <Notice>
            Nothing is left for you. The open documents are with colleagues, or wait for a reviewer.
          </Notice>
        )}
        {may(project, least) ? (
          children(project)
        ) : (
          <Notice>This page is for the project’s {least}s.</Notice>
        )}
      </main>
    </Page>
  );
}
