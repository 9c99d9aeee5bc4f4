/** Choosing, by its name, the branch of a terminology that a label is coded to. */
import { useState } from "react";
import { createPortal } from "react-dom";
import { answer, ApiError, client, type Schema } from "../api/client";
import { Dialog } from "../shell/Dialog";
import { ConceptSearch, type Picking } from "./ConceptSearch";
import { useConcept } from "./useConcept";

interface Props {
  terminology: Schema["Terminology"];
  /** A code, or "" for all of the terminology. */
  branch: string;
  onChange: (code: string) => void;
}

export function BranchChoice({ terminology, branch, onChange }: Props) {
  const [isOpen, setOpen] = useState(false);
  const { data, error } = useConcept(terminology, branch);
  const concept = data?.code === branch ? data : undefined;
  const isGone = error instanceof ApiError && error.status === 404;
  const picking: Picking = {
    branch: "",
    candidates: async () => {
      const params = { path: { terminology_id: terminology.id } };
      const tops = await answer(
        client.GET("/api/v1/terminologies/{terminology_id}/branches/", { params }),
      );
      return concept ? [...concept.replacements, concept, ...tops] : tops;
    },
    takesHeadings: true,
    prompt: "The branch’s name, or its code",
    take: ({ code }) => {
      setOpen(false);
      if (code !== branch) onChange(code);
    },
  };
  return (
    <div className="branch-choice" role="group" aria-label={`Branch of ${terminology.name}`}>
      {branch ? (
        <span className="breakable">
          Within <strong>{concept?.term}</strong> <span className="quiet">{branch}</span>{" "}
          {concept?.active === false && <span className="badge">retired</span>}
          {isGone && <span className="badge">not in this release</span>}
        </span>
      ) : (
        <span className="quiet">All concepts</span>
      )}
      <button type="button" className="plain" onClick={() => setOpen(true)}>
        {branch ? "Change…" : "Choose a branch…"}
      </button>
      {branch && (
        <button type="button" className="plain" onClick={() => onChange("")}>
          Use all
        </button>
      )}
      {isOpen &&
        // Outside any form that this is in, which its buttons would submit.
        createPortal(
          <Dialog title={`A branch of ${terminology.name}`} onClose={() => setOpen(false)} wide>
            <p className="quiet small">Codes are then this concept, and those below it.</p>
            <ConceptSearch terminology={terminology} picking={picking} />
          </Dialog>,
          document.body,
        )}
    </div>
  );
}
