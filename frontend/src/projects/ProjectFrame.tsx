/** What a project's pages share: its name, its progress, and the way between them. */
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";
import type { Schema } from "../api/client";
import { nextDocument, useProject, useRefresh } from "../api/queries";
import { outbox } from "../editor/saving/delivery";
import { Failure, Notice } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { count } from "../shell/wording";
import { Completion } from "./Completion";
import { may } from "./roles";

const TABS = {
  Documents: ["", "annotator"],
  Find: ["/find", "annotator"],
  Coding: ["/coding", "reviewer"],
  Flags: ["/flags", "annotator"],
  Review: ["/review", "reviewer"],
  Learning: ["/learning", "annotator"],
  "Second look": ["/second-look", "reviewer"],
  Compare: ["/compare", "reviewer"],
  Team: ["/team", "manager"],
  "Audit log": ["/audit", "manager"],
  Settings: ["/settings", "manager"],
} as const;

interface Props {
  projectId: number;
  tab: keyof typeof TABS;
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
  const { open, accepted, skipped } = project.documents;
  const title = project.name;
  return (
    <Page trail={tab !== "Documents" ? [{ title, href: home }, { title: tab }] : [{ title }]}>
      <main className="page">
        <div className="columns heading">
          <div className="stack tight">
            <h1>{project.name}</h1>
            {project.is_demo && (
              <p className="quiet">Invented posts and notes, with model-labelled mentions.</p>
            )}
            <Completion counts={project.documents} />
          </div>
          {open + project.assigned > 0 && (
            <button className="primary large" onClick={() => annotate.mutate()}>
              Annotate
              {project.assigned > 0 && (
                <small> · {count(project.assigned, "document")} for you</small>
              )}
            </button>
          )}
          {!open && !project.assigned && accepted + skipped > 0 && (
            <p className="finished">No document is left open.</p>
          )}
        </div>
        <nav className="tabs" aria-label="Project">
          {Object.entries(TABS)
            .filter(([, [, least]]) => may(project, least))
            .map(([name, [path]]) => (
              <Link key={name} href={home + path} aria-current={name === tab && "page"}>
                {name}{" "}
                {name === "Review" && project.disputed > 0 && (
                  <span className="badge flagged">{project.disputed}</span>
                )}
              </Link>
            ))}
        </nav>
        <Failure error={annotate.error ?? error} />
        {annotate.data === null && open > 0 && (
          <Notice>
            Nothing is left for you. The open documents are with colleagues, or wait for a reviewer.
          </Notice>
        )}
        {may(project, TABS[tab][1]) ? (
          children(project)
        ) : (
          <Notice>This page is for the project’s {TABS[tab][1]}s.</Notice>
        )}
      </main>
    </Page>
  );
}
