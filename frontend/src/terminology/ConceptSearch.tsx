/** Finding a concept by typing, moving through the results with the arrow keys, and taking one. */
import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { Failure, Notice } from "../shell/Notice";
import { lastPress } from "../shell/presses";
import { ConceptView } from "./ConceptView";

type Chosen = Pick<Schema["Concept"], "code" | "term">;
export type Take = (concept: Chosen, beside: boolean) => void;

interface Props {
  terminology: Schema["Terminology"];
  /** Given when a concept is to be taken, and not only looked at. */
  picking?: {
    branch: string;
    candidates: () => Promise<Schema["Concept"][]>;
    take: Take;
    /** What Ctrl+Enter takes. It is no concept of the terminology's. */
    none: Chosen;
  };
}

const SERVER_PAUSE_MS = 300;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const canBeTaken = ({ active, heading }: Schema["Concept"]) => active && !heading;

export function ConceptSearch({ terminology, picking }: Props) {
  const [query, setQuery] = useState("");
  const [inactive, setInactive] = useState(false);
  const [followed, setFollowed] = useState<Schema["Concept"] | null>(null);
  const [list, field, queries] = [useId(), useRef<HTMLInputElement>(null), useQueryClient()];
  const search = {
    queryKey: ["concepts", list, query, inactive],
    queryFn: async ({ signal }: { signal: AbortSignal }) => {
      if (!query.trim()) return (await picking?.candidates()) ?? [];
      // Someone else's server is asked only once the typing pauses.
      if (terminology.url) await new Promise((done) => setTimeout(done, SERVER_PAUSE_MS));
      const asked = { query, inactive, branch: picking?.branch || undefined };
      const params = { path: { terminology_id: terminology.id }, query: asked };
      return answer(
        client.GET("/api/v1/terminologies/{terminology_id}/search/", { params, signal }),
      );
    },
    staleTime: Infinity,
    gcTime: 0,
  };
  const { data, error, isPlaceholderData } = useQuery({
    ...search,
    placeholderData: keepPreviousData,
  });
  const found = data ?? [];
  const shown = followed ?? found[0];
  const at = found.findIndex((concept) => concept.code === shown?.code);
  useEffect(() => {
    document.getElementById(`${list}${at}`)?.scrollIntoView({ block: "nearest" });
  }, [list, at]);
  useLayoutEffect(() => field.current?.focus(), [field]);

  const take = (concept: Schema["Concept"], beside: boolean) =>
    canBeTaken(concept) && picking?.take(concept, beside);
  const onKey = (event: KeyboardEvent) => {
    const { key, shiftKey, ctrlKey, metaKey, nativeEvent } = event;
    const step = STEPS[key];
    if (nativeEvent.isComposing || !(step || (key === "Enter" && picking))) return;
    event.preventDefault();
    event.stopPropagation(); // or it would reach the editor once this has closed
    if (step) return setFollowed(found.at((at + step) % found.length) ?? null);
    if (lastPress().isDouble) return; // the first may have gone on to another terminology
    if (ctrlKey || metaKey) return picking?.take(picking.none, false);
    if (followed) return take(followed, shiftKey);
    // Quick fingers are ahead of the list, and mean the first of what they have typed.
    queries.fetchQuery(search).then(
      ([first]) => first && field.current?.value === query && take(first, shiftKey),
      () => undefined,
    );
  };
  const follow = (concept: Schema["Concept"]) => {
    setFollowed(concept);
    field.current?.focus();
  };
  return (
    <>
      {terminology.url && (
        <Notice tone="warning">
          {picking
            ? "The mention’s words, and what you search for, leave"
            : "What you search for leaves"}{" "}
          this machine, for {URL.parse(terminology.url)?.host}.
        </Notice>
      )}
      <div className="concept-query">
        <input
          ref={field}
          data-first
          role="combobox"
          aria-label="Words or a code"
          aria-controls={list}
          aria-expanded={found.length > 0}
          aria-activedescendant={at < 0 ? undefined : `${list}${at}`}
          placeholder={`Search ${terminology.name} by the beginnings of words, or by code`}
          autoComplete="off"
          spellCheck={false}
          maxLength={500}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setFollowed(null);
          }}
          onKeyDown={onKey}
        />
        <label className="check small">
          <input type="checkbox" checked={inactive} onChange={() => setInactive(!inactive)} />
          Inactive too
        </label>
      </div>
      <Failure error={error} />
      {(query.trim() || picking) && data?.length === 0 && !isPlaceholderData && (
        <p className="quiet">No concept has these words. Try others, or their beginnings.</p>
      )}
      <div className="concepts" hidden={!shown}>
        <ul id={list} role="listbox" aria-label="Concepts" tabIndex={-1}>
          {found.map((concept, index) => (
            <li
              key={concept.code}
              id={`${list}${index}`}
              role="option"
              aria-selected={index === at}
              onMouseDown={(event) => {
                event.preventDefault(); // the keys stay with the field
                follow(concept);
              }}
              onDoubleClick={({ shiftKey }) => take(concept, shiftKey)}
            >
              {concept.term} {!concept.active && <span className="badge">inactive</span>}
              <p className="quiet small">
                {[concept.code, concept.matched && `as “${concept.matched}”`, concept.tag]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </li>
          ))}
        </ul>
        {shown && shown.code !== picking?.none.code && (
          <ConceptView terminology={terminology} code={shown.code} onFollow={follow}>
            {picking && (
              <button
                className="primary"
                disabled={!canBeTaken(shown)}
                onClick={({ shiftKey }) => take(shown, shiftKey)}
              >
                Take
              </button>
            )}
          </ConceptView>
        )}
      </div>
    </>
  );
}
