/** A project's pages, in groups by what people come to do. */
import { Link } from "wouter";
import type { Schema } from "../api/client";
import { may } from "./roles";

export const PAGES = {
  List: { group: "Documents", path: "", least: "annotator" },
  Find: { group: "Documents", path: "/find", least: "annotator" },
  Flags: { group: "Check", path: "/flags", least: "annotator" },
  Disagreements: { group: "Check", path: "/review", least: "reviewer" },
  "Possible mistakes": { group: "Check", path: "/second-look", least: "reviewer" },
  Coding: { group: "Check", path: "/coding", least: "reviewer" },
  Counts: { group: "Results", path: "/results", least: "reviewer" },
  Export: { group: "Results", path: "/export", least: "annotator" },
  Model: { group: "Learning", path: "/learning", least: "annotator" },
  "Other methods": { group: "Learning", path: "/compare", least: "reviewer" },
  Scheme: { group: "Settings", path: "/settings", least: "manager" },
  Team: { group: "Settings", path: "/team", least: "manager" },
  "Audit log": { group: "Settings", path: "/audit", least: "manager" },
} as const;
export type Tab = keyof typeof PAGES;

export function Tabs({ project, tab }: { project: Schema["Project"]; tab: Tab }) {
  const open = Object.entries(PAGES).filter(([, { least }]) => may(project, least));
  const firsts = open.filter(([, { group }], at) => open[at - 1]?.[1].group !== group);
  const siblings = open.filter(([, { group }]) => group === PAGES[tab].group);
  const disputed = may(project, "reviewer") && project.disputed > 0 && (
    <span className="badge flagged">{project.disputed}</span>
  );
  return (
    <div>
      <nav className="tabs" aria-label="Project">
        {firsts.map(([, { group, path }]) => (
          <Link
            key={group}
            href={`/projects/${project.id}${path}`}
            aria-current={group === PAGES[tab].group}
          >
            {group} {group === "Check" && disputed}
          </Link>
        ))}
      </nav>
      {siblings.length > 1 && (
        <nav className="pages small" aria-label="Pages">
          {siblings.map(([name, { path }]) => (
            <Link
              key={name}
              href={`/projects/${project.id}${path}`}
              aria-current={name === tab && "page"}
            >
              {name} {name === "Disagreements" && disputed}
            </Link>
          ))}
        </nav>
      )}
    </div>
  );
}
