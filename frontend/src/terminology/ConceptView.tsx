/** One concept, with its definition, its path, its synonyms and its neighbours in the hierarchy. */
import type { ReactNode } from "react";
import type { Schema } from "../api/client";
import { Failure, Notice } from "../shell/Notice";

type OnFollow = (concept: Schema["Concept"]) => void;

interface Props {
  listed: Schema["Concept"];
  /** It may still be the concept that was shown before. An expression has none. */
  described?: Schema["Described"];
  error: Error | null;
  onFollow: OnFollow;
  /** Beside its term. */
  children: ReactNode;
}

export function ConceptView({ listed, described, error, onFollow, children: actions }: Props) {
  const isOwn = described?.code === listed.code;
  const { term, active, code, tag } = isOwn ? described : listed;
  return (
    <section className="stack tight concept" aria-label="Concept" tabIndex={0}>
      <div className="spread">
        <h2>
          {term} {!active && <span className="badge">inactive</span>}
        </h2>
        {actions}
      </div>
      <p className="quiet small">{[code, tag].filter(Boolean).join(" · ")}</p>
      <Failure error={error} />
      {isOwn && described.is_outside && (
        <Notice tone="warning">This is outside the label’s branch, so it can’t be taken.</Notice>
      )}
      {described && (
        <div className="stack tight small" inert={!isOwn}>
          <Description concept={described} onFollow={onFollow} />
        </div>
      )}
    </section>
  );
}

function Description({ concept, onFollow }: { concept: Schema["Described"]; onFollow: OnFollow }) {
  const { definition, path, replacements, parents, children, synonyms } = concept;
  const neighbours: Record<string, (Schema["Concept"] & { association?: string })[]> = {
    "Replaced by": replacements,
    // The path ends in an only parent.
    Parents: parents.length === 1 && path.length ? [] : parents,
    Children: children,
  };
  const link = (other: Schema["Concept"]) => (
    <button className="plain" onClick={() => onFollow(other)}>
      {other.term}
    </button>
  );
  return (
    <>
      {definition && <p>{definition}</p>}
      {path.length > 0 && (
        <div>
          <h3>Path</h3>
          <ol className="concept-path">
            {path.map((other) => (
              <li key={other.code}>{link(other)}</li>
            ))}
          </ol>
        </div>
      )}
      {synonyms.length > 0 && (
        <div>
          <h3>Synonyms</h3>
          <p>{synonyms.join("; ")}</p>
        </div>
      )}
      {Object.entries(neighbours).map(
        ([heading, concepts]) =>
          concepts.length > 0 && (
            <div key={heading}>
              <h3>{heading}</h3>
              <ul>
                {concepts.map((other) => (
                  <li key={other.code}>
                    {link(other)} <span className="quiet">{other.association}</span>
                  </li>
                ))}
              </ul>
            </div>
          ),
      )}
    </>
  );
}
