/** The mentions behind one figure, each a link into the editor. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { Dialog } from "../shell/Dialog";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";

interface Props {
  project: Schema["Project"];
  comparison: number;
  table: number;
  row: number;
  column: number;
  title: string;
  onClose: () => void;
}

const PAGE_SIZE = 20;
const VERDICTS: Record<string, [tone: string, meaning: string]> = {
  right: ["accepted", "found it"],
  near: ["flagged", "found other words of it"],
  missed: ["refused", "missed it"],
  off: ["flagged", "marked this, near an annotation"],
  wrong: ["refused", "marked this, wrongly"],
};

export function Examples({ project, comparison, title, onClose, ...cell }: Props) {
  const [page, setPage] = useState(1);
  const query = { ...cell, page, page_size: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: [project.id, "examples", comparison, query],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/comparison/examples/", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const others = data && data.count - data.gold;
  return (
    <Dialog wide title={title} onClose={onClose}>
      <Failure error={error} />
      <p className="quiet small">
        {data
          ? `${count(data.gold, "accepted mention")}, as the work was then${others ? `, and ${others.toLocaleString("en")} that only a system marked` : ""}. Errors come first. Correcting the holdout by what a model read flatters later scores.`
          : "Looking…"}
      </p>
      <ul className="places">
        {data?.results.map((found, at) => (
          <li key={at} className="stack tight">
            <div className="spread">
              <span className="wrap">
                <strong>{found.mention}</strong>
                <LabelChip
                  name={found.label}
                  colour={project.labels.find(({ name }) => name === found.label)?.colour}
                />
                {Object.entries(found.verdicts).map(([system, verdict]) => (
                  <span key={system} className={`badge ${VERDICTS[verdict]?.[0]}`}>
                    {system} {VERDICTS[verdict]?.[1]}
                  </span>
                ))}
              </span>
              <Link
                className="small"
                href={`/projects/${project.id}/documents/${found.document}#${found.start}-${found.end}`}
              >
                {found.name}
              </Link>
            </div>
            <span className="context">
              {found.before}
              {found.pieces.map((piece, n) => (n % 2 ? piece : <mark key={n}>{piece}</mark>))}
              {found.after}
            </span>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </Dialog>
  );
}
