/** The mentions that a search finds, of which a person ticks those to change. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { randomId } from "../api/ids";
import { useRefresh } from "../api/queries";
import { BulkReport } from "../bulk/BulkReport";
import { untilDone } from "../bulk/changes";
import { outbox } from "../editor/saving/delivery";
import { LabelChip } from "../shell/LabelChip";
import { may } from "../projects/roles";
import { Failure, Notice } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import { type Action, ActionChoice } from "./ActionChoice";
import { InContext } from "./InContext";

type Key = Schema["MentionKeyRequest"];
interface Props {
  project: Schema["Project"];
  query: Schema["MentionQueryRequest"];
}

const PAGE_SIZE = 50;
const keyOf = ({ document, mention }: Key) => `${document} ${mention}`;

export function FoundMentions({ project, query }: Props) {
  const [page, setPage] = useState(1);
  const { data, error } = useQuery({
    queryKey: [project.id, "mention search", query, page],
    queryFn: async () => {
      await outbox.emptied();
      const body = { ...query, page, page_size: PAGE_SIZE };
      const path = "/api/v1/projects/{project_id}/mention-search/";
      return answer(client.POST(path, { ...inProject(project.id), body }));
    },
    placeholderData: keepPreviousData,
  });
  // All are ticked or none is, but for the exceptions.
  const [ticks, setTicks] = useState({ all: false, but: new Map<string, Key>() });
  const tickAll = (all: boolean) => setTicks({ all, but: new Map() });
  const ticked = ticks.all ? (data?.count ?? 0) - ticks.but.size : ticks.but.size;
  const [done, setDone] = useState(0);
  const change = useMutation({
    mutationFn: async (action: Action) => {
      const named = { [ticks.all ? "without" : "only"]: [...ticks.but.values()] };
      const body: Schema["MentionChangeRequest"] = { id: randomId(), query, ...action, ...named };
      setDone(0);
      await untilDone(async () => {
        const path = "/api/v1/projects/{project_id}/changes/";
        const step = await answer(client.POST(path, { ...inProject(project.id), body }));
        body.after = step.after ?? undefined;
        setDone((before) => before + step.changed);
        return step;
      });
      return body.id;
    },
    onSuccess: () => {
      tickAll(false);
      setPage(1);
    },
    onSettled: useRefresh(project.id),
  });
  if (!data) return error ? <Failure error={error} /> : <p className="quiet">Looking…</p>;
  const toggle = ({ document, mention }: Key) => {
    const [but, key] = [new Map(ticks.but), keyOf({ document, mention })];
    if (!but.delete(key)) but.set(key, { document, mention });
    setTicks({ ...ticks, but });
  };
  return (
    <>
      {data.count ? (
        <>
          <p className="wrap">
            <strong>
              {count(data.count, "mention")} in {count(data.documents, "document")}
            </strong>
            <button className="plain small" onClick={() => tickAll(!ticked)}>
              {ticked ? "Untick all" : `Tick all ${data.count.toLocaleString("en")}`}
            </button>
          </p>
          <ActionChoice
            {...{ project, ticked }}
            isBusy={change.isPending}
            onAct={(action) => change.mutate(action)}
          />
        </>
      ) : (
        <p className="quiet">
          No mention matches.
          {!may(project, "reviewer") && " Your colleagues’ work is not searched."}
        </p>
      )}
      {change.isPending && (
        <Notice>Changed so far: {count(done, "mention")}. Keep this page open.</Notice>
      )}
      {change.data && (
        <BulkReport projectId={project.id} kind="changes" id={change.data} untilUndone />
      )}
      <Failure error={change.error ?? error} />
      <ul className="places">
        {data.results.map((found) => (
          <li key={keyOf(found)} className="match">
            <label className="check">
              <input
                type="checkbox"
                checked={ticks.all !== ticks.but.has(keyOf(found))}
                onChange={() => toggle(found)}
              />
              <InContext {...found} />
            </label>
            <span className="small quiet where">
              <Link
                href={`/projects/${project.id}/documents/${found.document}#${encodeURIComponent(found.mention)}`}
              >
                {found.name}
              </Link>
              <LabelChip
                name={found.label}
                colour={project.labels.find(({ name }) => name === found.label)?.colour}
              />
              <span>{found.details.join(" · ")}</span>
            </span>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data.count} onPage={setPage} />
    </>
  );
}
