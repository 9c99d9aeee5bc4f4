/** The mentions behind one of the table's numbers, each in its context. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, inProject } from "../api/client";
import { InContext } from "../search/InContext";
import { Dialog } from "../shell/Dialog";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { parsed, type Question } from "./question";

export interface Cell {
  row?: string;
  column?: string;
  suggested: boolean;
  title: string;
}

interface Props {
  projectId: number;
  question: Question;
  /** A Cell, as the address has it. */
  cell: string;
  onClose: () => void;
}

const PAGE_SIZE = 20;

export function Sentences({ projectId, question, cell, onClose }: Props) {
  const { title, ...place } = parsed<Cell>(cell);
  const [page, setPage] = useState(1);
  const { data, error } = useQuery({
    queryKey: [projectId, "sentences", question, cell, page],
    queryFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/results/sentences/", {
          ...inProject(projectId),
          body: { ...question, ...place, page, page_size: PAGE_SIZE },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Dialog title={String(title ?? "Sentences")} onClose={onClose} wide>
      <p className="quiet small">
        {data
          ? count(data.count, place.suggested ? "unchecked suggestion" : "mention")
          : "Looking…"}
      </p>
      <Failure error={error} />
      <ul className="places">
        {data?.results.map((found, at) => (
          <li key={at} className="match">
            <InContext {...found} />
            <Link
              className="small where"
              href={`/projects/${projectId}/documents/${found.document}#${encodeURIComponent(found.mention || `${found.start}-${found.end}`)}`}
            >
              {found.name}
            </Link>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </Dialog>
  );
}
