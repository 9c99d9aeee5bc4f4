/** Asks for details again whenever the mentions on the page change. */
import { useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { answer, client, inDocument, type Schema } from "../api/client";
import { follow } from "./following";
import { itemsOf } from "./items";
import { suggestedDetailOf } from "./opening";
import type { OpenDocument } from "./saving/openDocument";
import { detailKey, type Item, signature, type State } from "./state";
import { pageOf } from "./suggestedDetails";
import { GLANCE_MS } from "./useGlance";
import { keepingFocusStill } from "./view/viewport";

const PATH = "/api/v1/projects/{project_id}/documents/{document_id}/suggested-details/";
// For the edit to be painted and the next key to come. Asking costs more with each mention.
const pauseFor = (mentions: number) => Math.min(80 + mentions / 4, 400);
const AGAIN_MS = 1500;

type Readiness = Schema["SuggestedDetails"]["details_state"];

const signaturesIn = (text: State["text"], items: readonly Item[]) =>
  items
    .map((item) => signature(text, item))
    .sort()
    .join("\n");

const openIn = (state: State) => pageOf(state).open.map((x) => detailKey(x) + x.value);

/** `holdFor` keeps the document from being accepted for a while. */
export function useSuggestedDetails(
  open: OpenDocument,
  state: State,
  document: Schema["Document"],
  holdFor: (ms: number, work: State["work"]) => void,
) {
  const items = state.work.status === "open" ? itemsOf(state) : null;
  const onPage = useMemo(() => signaturesIn(state.text, items ?? []), [state.text, items]);
  // The mentions that the server's last whole answer was about.
  const [answered, setAnswered] = useState(onPage);
  const [readiness, setReadiness] = useState<Readiness>(document.details_state);
  const [tries, setTries] = useState(0);
  const isOff = document.suggestions_state === "blind" || !onPage;
  const isDue = !isOff && (onPage !== answered || readiness !== "ready");

  useEffect(() => {
    if (!isDue) return;
    const stopping = new AbortController();
    const ask = async () => {
      const mentions = itemsOf(open.state()).map(({ label, fragments }) => ({
        label,
        fragments: fragments.map((fragment) => [...fragment]),
      }));
      const { projectId, documentId, work } = open.ids;
      const request = { ...inDocument(projectId, documentId), signal: stopping.signal };
      const sent = await answer(client.POST(PATH, { ...request, body: { mentions, work } }));
      if (stopping.signal.aborted) return;
      const [before, now] = [new Set(answered.split("\n")), new Set(onPage.split("\n"))];
      const only = (some: Set<string>, others: Set<string>) =>
        new Set([...some].filter((x) => !others.has(x)));
      const seen = new Set(openIn(open.state()));
      const latest = sent.suggested_details.map(suggestedDetailOf);
      keepingFocusStill(() =>
        flushSync(() => open.arrive(follow(latest, only(now, before), only(before, now)))),
      );
      if (openIn(open.state()).some((x) => !seen.has(x))) holdFor(GLANCE_MS, open.state().work);
      setReadiness(sent.details_state);
      if (sent.details_state === "ready") setAnswered(onPage);
      else again();
    };
    const again = () => {
      timer = setTimeout(() => setTries(tries + 1), AGAIN_MS);
    };
    // Editing goes on without them, and the top bar says when the server is away.
    let timer = setTimeout(
      () => void ask().catch(() => stopping.signal.aborted || again()),
      pauseFor(itemsOf(open.state()).length),
    );
    return () => {
      clearTimeout(timer);
      stopping.abort();
    };
  }, [open, isDue, onPage, answered, tries, holdFor]);
  return { readiness: isOff ? "ready" : readiness, isBehind: !isOff && onPage !== answered };
}
