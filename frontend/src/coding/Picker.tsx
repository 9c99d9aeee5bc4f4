/** Choosing a concept for a phrase: its candidates at first, and a search once someone types. */
import { answer, client, type Schema } from "../api/client";
import { NO_CONCEPT } from "../editor/codes";
import { outbox } from "../editor/saving/delivery";
import { ConceptSearch, type Take } from "../terminology/ConceptSearch";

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
  const candidates = async () => {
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
  const take: Take = (concept, beside) => onTake(concept, beside && Boolean(takesSeveral));
  return (
    <>
      <ConceptSearch
        terminology={binding.terminology}
        picking={{ branch: binding.branch, candidates, take, none: NO_CONCEPT }}
      />
      <div className="spread small quiet">
        <span>
          <kbd>↑ ↓</kbd> move <kbd>Enter</kbd> take{" "}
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
