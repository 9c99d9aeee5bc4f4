/** Keeps an open document in touch with the server, without disturbing whoever reads it. */
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { offer } from "./focus";
import { suggestionOf } from "./opening";
import type { OpenDocument } from "./saving/openDocument";
import { signature, type State } from "./state";

export function useNews(open: OpenDocument, state: State, isFresh: boolean) {
  const news = useSyncExternalStore(open.news.subscribe, open.news.state);
  const { document } = news;
  const [opening] = useState(Math.random);
  const { refetch } = useQuery({
    queryKey: ["news", opening],
    queryFn: async () => (await open.refresh()).revision,
    initialData: document.revision,
    refetchOnMount: !isFresh,
    refetchInterval: document.suggestions_state !== "ready" && 2000,
    gcTime: 0,
  });
  useEffect(() => {
    // Two windows side by side are both visible all the time.
    const look = () => void refetch({ cancelRefetch: false });
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [refetch]);

  // Accepting the document accepts its suggestions, so late ones must not slip in unseen: they
  // appear by themselves only for someone who has had none and has not begun.
  const { text, suggestions, past } = state;
  const offered = useMemo(() => {
    const known = new Set(suggestions.map((span) => signature(text, span)));
    const latest = document.suggestions.map(suggestionOf);
    return latest.some((span) => !known.has(signature(text, span))) && latest;
  }, [document.suggestions, suggestions, text]);
  const untouched =
    !past.length && !suggestions.length && !state.work.mentions.length && !state.cursor;
  useEffect(() => {
    if (offered && untouched) open.run(offer(offered));
  }, [offered, untouched, open]);
  const isReady = document.suggestions_state === "ready";
  return { ...news, showFresh: offered && isReady && (() => open.run(offer(offered))) };
}
