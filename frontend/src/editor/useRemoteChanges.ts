/** Keeps an open document in touch with the server, without disturbing whoever reads it. */
import { useQuery } from "@tanstack/react-query";
import { useCallback, useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { offer } from "./focus";
import { itemsOf } from "./items";
import { suggestedDetailOf, suggestionOf } from "./opening";
import { outbox } from "./saving/delivery";
import type { OpenDocument } from "./saving/openDocument";
import { signature, type State, type SuggestedDetail, type Suggestion } from "./state";
import { GLANCE_MS } from "./useGlance";

const UNREAD_MS = 800; // for so long after opening, nobody has checked a suggestion yet
const SURPRISE_MS = 1000; // to stop a hand that is on its way to Enter

/** `holdFor` keeps the document from being accepted for a while. */
export function useRemoteChanges(
  open: OpenDocument,
  state: State,
  isFresh: boolean,
  holdFor: (ms: number, work: State["work"]) => void,
) {
  const news = useSyncExternalStore(open.news.subscribe, open.news.state);
  const { document } = news;
  const [opening] = useState(Math.random);
  const [atFirst] = useState(() => ({
    time: performance.now(),
    focus: state.focus,
    wasRead: document.suggestions_state === "ready" && document.status === "open",
  }));
  const showUnasked = useCallback(
    (latest: readonly Suggestion[]) => {
      const details = open.news.state().document.suggested_details.map(suggestedDetailOf);
      const known = new Set(itemsOf(open.state()).map(({ key }) => key));
      open.run((now) => offer(latest, details)({ ...now, focus: null }));
      if (itemsOf(open.state()).every(({ key }) => known.has(key))) return;
      const isUnread = performance.now() - atFirst.time < UNREAD_MS;
      holdFor(isUnread ? GLANCE_MS : SURPRISE_MS, open.state().work);
    },
    [open, atFirst, holdFor],
  );
  const { refetch } = useQuery({
    queryKey: ["news", opening],
    queryFn: async () => {
      // It was fetched ahead, before the memory had learned from the document that was just left.
      await outbox.emptied();
      const { revision, suggestions: sent } = await open.refresh();
      const { past, cursor, focus, text, suggestions: shown } = open.state();
      const latest = sent.map(suggestionOf);
      const all = (some: readonly Suggestion[]) =>
        JSON.stringify(some.map((x) => [signature(text, x), x.codes]));
      const hasBegun = past.length > 0 || cursor !== null || focus !== atFirst.focus;
      if (performance.now() - atFirst.time < UNREAD_MS && !hasBegun && all(latest) !== all(shown))
        showUnasked(latest);
      return revision;
    },
    initialData: document.revision,
    refetchOnMount: !isFresh,
    refetchInterval: !["ready", "blind", "failed"].includes(document.suggestions_state) && 2000,
    gcTime: 0,
  });
  useEffect(() => {
    // Two windows side by side are both visible all the time.
    const look = () => void refetch({ cancelRefetch: false });
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [refetch]);
  useEffect(() => outbox.onAdopted(open.ids.documentId, () => void refetch()), [open, refetch]);

  // Accepting the document accepts its suggestions, so late ones must not slip in unseen: they
  // appear by themselves only for someone who has had none and has not begun.
  const { text, suggestions, suggestedDetails, past } = state;
  const offered = useMemo(() => {
    const known = new Set(suggestions.map((span) => signature(text, span)));
    const latest = document.suggestions.map(suggestionOf);
    const spelled = ({ mention, name, value, target }: SuggestedDetail) =>
      [signature(text, mention), name, value, target && signature(text, target)].join();
    const served = new Set(suggestedDetails.map(spelled));
    // Annotations get the model's details late, if it had not read the document when that opened.
    const hasDetails =
      !atFirst.wasRead &&
      document.suggestions_state === "ready" &&
      document.suggested_details.some((x) => !served.has(spelled(suggestedDetailOf(x))));
    return (hasDetails || latest.some((span) => !known.has(signature(text, span)))) && latest;
  }, [document, suggestions, suggestedDetails, text, atFirst]);
  const untouched =
    !past.length && !suggestions.length && !state.work.mentions.length && !state.cursor;
  useEffect(() => {
    if (offered && untouched) showUnasked(offered);
  }, [offered, untouched, showUnasked]);
  return {
    ...news,
    showFresh:
      offered &&
      (() => open.run(offer(offered, document.suggested_details.map(suggestedDetailOf)))),
  };
}
