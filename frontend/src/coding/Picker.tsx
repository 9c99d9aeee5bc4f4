/** Choosing a concept for a phrase: its candidates at first, and a search once someone types. */
import { useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { NO_CONCEPT } from "../editor/codes";
import { outbox } from "../editor/saving/delivery";
import { Notice } from "../shell/Notice";
import { ConceptSearch, type Take } from "../terminology/ConceptSearch";
import { useConcept } from "../terminology/useConcept";
import type { Listed } from "../terminology/useConceptList";
import { ExpressionBuilder } from "./ExpressionBuilder";

interface Props {
  projectId: number;
  binding: Schema["Binding"];
  phrase: string;
  /** That the phrase is in. Colleagues' codes there may have to stay hidden. */
  documentId?: number;
  takesSeveral?: boolean;
  onTake: Take;
}

export function Picker({ projectId, binding, phrase, documentId, takesSeveral, onTake }: Props) {
  const { terminology, branch } = binding;
  const [focus, setFocus] = useState<Listed | null>(null);
  const { data: root } = useConcept(terminology, branch);
  const ranked = async () => {
    await outbox.emptied(); // a code that was given a moment ago counts
    return answer(
      client.GET("/api/v1/projects/{project_id}/bindings/{binding_id}/candidates/", {
        params: {
          path: { project_id: projectId, binding_id: binding.id },
          query: { phrase: phrase.slice(0, 400), document: documentId },
        },
      }),
    );
  };
  const candidates = async () => {
    // A release may have been loaded since the page was.
    const loaded = answer(client.GET("/api/v1/terminologies/"));
    const [concepts, { results }] = await Promise.all([ranked(), loaded]);
    const release = results.find(({ id }) => id === terminology.id)?.release;
    return concepts.map((concept) => ({ ...concept, release }));
  };
  const take: Take = (concept, beside) => onTake(concept, beside && Boolean(takesSeveral));
  if (focus)
    return (
      <ExpressionBuilder {...{ binding, focus }} onTake={take} onLeave={() => setFocus(null)} />
    );
  return (
    <>
      {root?.code === branch && !root.active && terminology.url && (
        <Notice tone="warning">
          The branch “{root.term}” has been retired. A manager chooses another in Settings.
        </Notice>
      )}
      <ConceptSearch
        terminology={terminology}
        picking={{
          branch,
          candidates,
          take,
          none: NO_CONCEPT,
          refine: setFocus,
          takesExpressions: true,
          sendsPhrase: true,
          prompt: root?.code === branch ? `Search within ${root.term}` : undefined,
        }}
      />
      <div className="spread small quiet">
        <span>
          <kbd>↑ ↓</kbd> move <kbd>Enter</kbd> take{" "}
          {(terminology.kind === "SNOMED CT" || terminology.url) && (
            <>
              <kbd>Alt+Enter</kbd> refine{" "}
            </>
          )}
          {takesSeveral && (
            <>
              <kbd>Shift+Enter</kbd> add as a further code
            </>
          )}
        </span>
        <button onClick={() => take(NO_CONCEPT, false)}>
          {NO_CONCEPT.term} <kbd>Ctrl+Enter</kbd>
        </button>
      </div>
    </>
  );
}
