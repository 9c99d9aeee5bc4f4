/** What this person should do next in a project. */
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { count } from "../shell/wording";
import { may } from "./roles";
import { PAGES, type Tab } from "./Tabs";

interface Props {
  project: Schema["Project"];
  tab: Tab;
  onAnnotate: () => void;
}

/** A sentence, and the page for it unless that is the editor. */
function stepIn(project: Schema["Project"]): [said: string, page?: Tab, verb?: string] {
  const { open, accepted, skipped } = project.documents;
  const isManager = may(project, "manager");
  if (!(open + accepted + skipped)) {
    return isManager
      ? ["Begin by adding documents.", "List", "Add documents"]
      : ["A manager has yet to add documents."];
  }
  if (!project.labels.length) {
    return isManager
      ? ["Next, say what is to be marked.", "Scheme", "Add labels"]
      : ["A manager has yet to add labels."];
  }
  if (project.assigned) return [`Assigned to you: ${count(project.assigned, "document")}.`];
  if (project.disputed && may(project, "reviewer")) {
    const said = `Waiting for a reviewer: ${count(project.disputed, "document")}.`;
    return [said, "Disagreements", "Decide on them"];
  }
  if (open) return [`Still open: ${count(open, "document")}.`];
  return may(project, "reviewer")
    ? ["No document is left open.", "Counts", "Count the findings"]
    : ["No document is left open.", "Export", "Download your work"];
}

export function NextStep({ project, tab, onAnnotate }: Props) {
  const [said, page, verb] = stepIn(project);
  const leadsOn = page && page !== tab;
  return (
    <section className="next-step" aria-label="Next step">
      <p>{said}</p>
      {leadsOn && (
        <Link className="button primary" href={`/projects/${project.id}${PAGES[page].path}`}>
          {verb}
        </Link>
      )}
      {project.documents.open + project.assigned > 0 && (
        <button className={leadsOn ? "" : "primary large"} onClick={onAnnotate}>
          Annotate
        </button>
      )}
    </section>
  );
}
