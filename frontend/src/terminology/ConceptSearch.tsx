/** Finding a concept by typing, moving through the results with the arrow keys, and taking one. */
import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import type { Schema } from "../api/client";
import { Failure, Notice } from "../shell/Notice";
import { lastPress } from "../shell/presses";
import { ConceptView } from "./ConceptView";
import { canBeRefined, isExpression } from "./expressions";
import { useConcept } from "./useConcept";
import { type Listed, type Scope, useConceptList } from "./useConceptList";

type Chosen = Pick<Listed, "code" | "term" | "release">;
export type Take = (concept: Chosen, beside: boolean) => void;

export interface Picking extends Scope {
  take: Take;
  /** What Ctrl+Enter takes. It is no concept of the terminology's. */
  none?: Chosen;
  /** What Alt+Enter does with a concept. */
  refine?: (concept: Listed) => void;
  /** What Backspace does once the field is empty. */
  back?: () => void;
  /** What is to be typed. */
  prompt?: string;
  /** The candidates are asked for with a mention's words. */
  sendsPhrase?: boolean;
}

interface Props {
  terminology: Schema["Terminology"];
  /** Given when a concept is to be taken, and not only looked at. */
  picking?: Picking;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const SHORTEST_FILTER = 3;

export function ConceptSearch({ terminology, picking }: Props) {
  const [query, setQuery] = useState("");
  const [inactive, setInactive] = useState(false);
  const [followed, setFollowed] = useState<Listed | null>(null);
  const [list, field] = [useId(), useRef<HTMLInputElement>(null)];
  const concepts = useConceptList(terminology, query, inactive, picking);
  const { found, error, isWaiting, more } = concepts;
  const shown = followed ?? found[0];
  const at = found.findIndex((concept) => concept.code === shown?.code);
  const isPlain = shown && shown.code !== picking?.none?.code && !isExpression(shown.code);
  // What is listed is within the branch. What a link has led to may not be.
  const branch = at < 0 && typeof picking?.branch === "string" ? picking.branch : "";
  const described = useConcept(terminology, isPlain ? shown.code : "", branch);
  const known = described.isPlaceholderData ? undefined : described.data;
  useEffect(() => {
    document.getElementById(`${list}${at}`)?.scrollIntoView({ block: "nearest" });
  }, [list, at]);
  useLayoutEffect(() => field.current?.focus(), [field]);

  const canBeTaken = ({ active, heading }: Listed) =>
    active && (!heading || Boolean(picking?.takesHeadings));
  const takeable = isWaiting ? undefined : at >= 0 ? shown : known?.is_outside ? undefined : known;
  const isRefinable = ({ code }: Listed) =>
    Boolean(picking?.refine) && canBeRefined(terminology, code);
  const act = (concept: Listed | undefined, { shiftKey = false, altKey = false }) => {
    if (!concept || !canBeTaken(concept)) return;
    if (!altKey) picking?.take(concept, shiftKey);
    else if (isRefinable(concept)) picking?.refine?.(concept);
  };
  const move = (step: number) => {
    if (isWaiting) return;
    const next = at < 0 && step < 0 ? -1 : at + step;
    if (more && next >= found.length - 1) more();
    if (!more || next < found.length) setFollowed(found.at(next % found.length) ?? null);
  };
  const onKey = (event: KeyboardEvent) => {
    const { key, shiftKey, altKey, ctrlKey, metaKey, repeat, nativeEvent } = event;
    if (key === "Backspace" && !query && !repeat) return picking?.back?.();
    const step = STEPS[key];
    if (nativeEvent.isComposing || !(step || (key === "Enter" && picking))) return;
    event.preventDefault();
    event.stopPropagation(); // or it would reach the editor once this has closed
    if (step) return move(step);
    if (lastPress().isDouble) return; // the first may have gone on to another terminology
    if (ctrlKey || metaKey) return picking?.none && picking.take(picking.none, false);
    if (!isWaiting) return act(takeable, event);
    // Quick fingers are ahead of the list, and mean the first of what they have typed. What a
    // server will answer, and when, nobody can know.
    if (terminology.url) return;
    concepts.first().then(
      (first) => field.current?.value === query && act(first, { shiftKey, altKey }),
      () => undefined,
    );
  };
  const follow = (concept: Listed) => {
    setFollowed(concept);
    field.current?.focus();
  };
  const host = URL.parse(terminology.url)?.host;
  const isTooShort = host && query.trim() !== "" && query.trim().length < SHORTEST_FILTER;
  const actions = picking && shown && (
    <span className="unbroken wrap">
      {isRefinable(shown) && (
        <button
          disabled={!takeable || !canBeTaken(takeable)}
          onClick={() => act(takeable, { altKey: true })}
        >
          Refine
        </button>
      )}
      <button
        className="primary"
        disabled={!takeable || !canBeTaken(takeable)}
        onClick={({ shiftKey }) => act(takeable, { shiftKey })}
      >
        Take
      </button>
    </span>
  );
  return (
    <>
      {host && (
        <Notice tone="warning">
          {picking?.sendsPhrase
            ? "The mention’s words, and what you search for, leave"
            : "What you search for leaves"}{" "}
          this machine, for {host}.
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
          aria-activedescendant={at < 0 || isWaiting ? undefined : `${list}${at}`}
          placeholder={picking?.prompt ?? `Search ${terminology.name} by words, or by code`}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setFollowed(null);
          }}
          onKeyDown={onKey}
        />
        <label className="check small">
          <input
            type="checkbox"
            checked={inactive}
            onChange={() => {
              setInactive(!inactive);
              setFollowed(null);
            }}
          />
          Inactive too
        </label>
      </div>
      <Failure error={error} />
      {error && isTooShort && (
        <p className="quiet">
          Many servers refuse fewer than {SHORTEST_FILTER} characters. Type more, or spell it out.
        </p>
      )}
      {!found.length && !isWaiting && !error && (query.trim() || picking?.sendsPhrase) && (
        <p className="quiet">
          No {!inactive && "active "}concept {picking?.branch && "in this branch "}has these words
          or this code. Try others, or their beginnings.
        </p>
      )}
      <div className="concept-results" aria-busy={isWaiting}>
        {isWaiting && (query.trim() || picking) && (
          <p className="waiting small" role="status">
            {host ? `Waiting for ${host}…` : "Searching…"}
          </p>
        )}
        <div className="concepts" hidden={!shown} inert={isWaiting}>
          <div>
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
                  onDoubleClick={(event) => act(concept, event)}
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
            {more && (
              <button
                className="plain small"
                disabled={concepts.isGrowing}
                onMouseDown={(event) => event.preventDefault()}
                onClick={more}
              >
                {concepts.isGrowing ? "Waiting for more…" : "Show more"}
              </button>
            )}
          </div>
          {shown && shown.code !== picking?.none?.code && (
            <ConceptView
              listed={shown}
              described={described.data}
              error={described.error}
              onFollow={follow}
            >
              {actions}
            </ConceptView>
          )}
        </div>
      </div>
    </>
  );
}
