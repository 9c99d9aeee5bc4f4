/** A label's mentions by their words, the most frequent first, with the ways in which each is coded. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client } from "../api/client";
import { outbox } from "../editor/saving/delivery";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { count } from "../shell/wording";
import type { ListProps } from "./CodingPage";
import { Example } from "./Example";
import { Proposed, TakeAll, useProposals, useRowKeys } from "./Proposals";

const PAGE_SIZE = 25;
const NOTHING = {
  uncoded: "No mention of this label is waiting for a code.",
  inconsistent: "No phrase is coded in more than one way.",
  all: "This label has no mention yet.",
};

type Props = ListProps & { showing: keyof typeof NOTHING };

export function Phrases(props: Props) {
  const { projectId, binding, showing, isBusy, onAsk, onRecode, onTake } = props;
  const [page, setPage] = useState(1);
  const [search, setSearch] = useState("");
  const { data, error } = useQuery({
    queryKey: [projectId, "phrases", binding.id, showing, search, page],
    queryFn: async () => {
      await outbox.emptied();
      return answer(
        client.GET("/api/v1/projects/{project_id}/bindings/{binding_id}/phrases/", {
          params: {
            path: { project_id: projectId, binding_id: binding.id },
            query: { showing, search, page, page_size: PAGE_SIZE },
          },
        }),
      );
    },
    placeholderData: keepPreviousData,
  });
  const overwrite = showing !== "uncoded";
  const proposing = useProposals(props, search, overwrite ? 0 : (page - 1) * PAGE_SIZE);
  const proposals = new Map(proposing.data?.map((x) => [x.phrase, x]));
  const keys = useRowKeys();
  return (
    <>
      <Failure error={error ?? proposing.error} />
      <div className="spread">
        <p className="quiet">
          {data && (data.count || search ? count(data.count, "phrase") : NOTHING[showing])}
        </p>
        <input
          type="search"
          aria-label="Part of a phrase"
          placeholder="Part of a phrase"
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            setPage(1);
          }}
        />
      </div>
      {!overwrite &&
        !!data?.count &&
        (proposing.data ? (
          <TakeAll proposals={proposing.data} {...{ isBusy, onTake }} />
        ) : (
          !proposing.error && <p className="quiet small">Finding their codes…</p>
        ))}
      <ul className="places" {...keys}>
        {data?.results.map(({ phrase, mentions, uncoded, codings, example }) => {
          const affected = overwrite ? mentions : uncoded;
          const proposal = proposals.get(phrase);
          const title = `${phrase} · ${count(affected, "mention")}`;
          return (
            <li key={phrase} className="spread unbroken" aria-label={phrase}>
              <div className="breakable">
                <Example projectId={projectId} of={example}>
                  {phrase}
                </Example>{" "}
                <span className="quiet small">
                  {count(mentions, "mention")}
                  {uncoded > 0 && uncoded < mentions && `, ${uncoded} not yet coded`}
                </span>
                {proposal && <Proposed proposal={proposal} />}
                {codings.map(({ codes, ...way }) => {
                  const [only] = codes.length === 1 && way.mentions < mentions ? codes : [];
                  return (
                    <p key={codes.map(({ code }) => code).join()} className="small">
                      {codes
                        .map(({ term }) => term)
                        .filter(Boolean)
                        .join(" + ")}{" "}
                      <span className="quiet">{codes.map(({ code }) => code).join(" + ")}, </span>
                      <Example projectId={projectId} of={way.example}>
                        {count(way.mentions, "time")}
                      </Example>
                      {only && <span className="quiet"> · </span>}
                      {only && (
                        <button
                          className="plain"
                          disabled={isBusy}
                          onClick={() => onRecode({ phrase, overwrite, code: only.code })}
                        >
                          Use for {overwrite ? "all" : "the rest"}
                        </button>
                      )}
                    </p>
                  );
                })}
              </div>
              <div className="row-actions">
                {proposal && (
                  <button aria-disabled={isBusy} onClick={() => isBusy || onTake([proposal])}>
                    Take
                  </button>
                )}
                <button
                  aria-disabled={isBusy}
                  onClick={() => isBusy || onAsk({ phrase, overwrite, words: phrase, title })}
                >
                  {overwrite && codings.length ? "Recode" : "Code"} {count(affected, "mention")}…
                </button>
              </div>
            </li>
          );
        })}
      </ul>
      <Pager page={page} size={PAGE_SIZE} total={data?.count ?? 0} onPage={setPage} />
    </>
  );
}
