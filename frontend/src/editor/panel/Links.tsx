/** A mention's links in plain words. Each leads to its other end, and can be removed. */
import type { Command } from "../commands";
import { removeDetail } from "../details";
import { leaveEquivalence } from "../events";
import { focusOn } from "../focus";
import { inWords } from "../fragments";
import { graphOf, linksAt } from "../links";
import { allowedFor, hasRole } from "../scheme";
import { detailKey, type Item, type State } from "../state";
import { targetOf } from "../summary";
import type { Run } from "../view/props";

interface Props {
  state: State;
  item: Item;
  /** Undefined for the mention itself, which stands for its first event too. */
  event?: string;
  run: Run;
}

interface Line {
  key: string;
  before: string;
  ends: { words: string; id?: string }[];
  remove: Command;
}

function linesOf({ state, item, event }: Props): Line[] {
  const { mentions, groups } = graphOf(state.work);
  const end = (id: string) => ({
    id,
    words: inWords(state.text, mentions.get(id)?.fragments ?? []),
  });
  const first = item.details.find(({ kind }) => kind === "event")?.event;
  const isHere = (id: string | undefined) => (id === first ? undefined : id) === event;
  const lines = linksAt(state.work, item.key).flatMap(({ from, to, field, detail }): Line[] => {
    const isOwn = from === item.key;
    if (detail.kind === "equivalence" || !isHere(isOwn ? detail.event : detail.other_event))
      return [];
    const roles = allowedFor(state.scheme, mentions.get(from)?.label ?? "").roles ?? [];
    const role = detail.kind === "argument" ? roles.find((x) => hasRole(detail, x)) : undefined;
    const name = role?.name ?? detail.name;
    const value = targetOf(state, detail);
    const inField = { words: value === field ? field : `${value} (${field})` };
    const ends = [isOwn ? (to ? end(to) : inField) : end(from)];
    const before = isOwn ? `${name} →` : `← ${name}, from`;
    return [{ key: detailKey(detail), before, ends, remove: removeDetail(detail) }];
  });
  for (const [group, members] of groups) {
    const own = members.find((x) => x.mention === item.key && isHere(x.event));
    if (!own) continue;
    const ends = members.filter((x) => x !== own).map(({ mention }) => end(mention));
    const remove = leaveEquivalence(item.key, own.name);
    lines.push({ key: String(group), before: `${own.name} =`, ends, remove });
  }
  return lines;
}

export function Links(props: Props) {
  const { state, run } = props;
  return linesOf(props).map(({ key, before, ends, remove }) => (
    <p key={key} className="link small">
      <span>
        <span className="quiet">{before}</span>{" "}
        {ends.map(({ id, words }, at) => (
          <span key={at}>
            {at > 0 && ", "}
            {id ? (
              <button className="plain" onClick={() => run(focusOn(id))}>
                {words}
              </button>
            ) : (
              words
            )}
          </span>
        ))}
      </span>
      {state.work.status === "open" && (
        <button
          className="plain"
          title="Remove this link"
          aria-label={`Remove ${before} ${ends.map(({ words }) => words).join(", ")}`}
          onClick={() => run(remove)}
        >
          ✕
        </button>
      )}
    </p>
  ));
}
