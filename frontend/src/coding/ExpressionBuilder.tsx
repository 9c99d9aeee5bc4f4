/** Refining a concept into an expression: an attribute, then its value, and so on until it is taken. */
import { useQueryClient } from "@tanstack/react-query";
import { useId, useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { ConceptSearch, type Picking, type Take } from "../terminology/ConceptSearch";
import { checkedExpression, isExpression } from "../terminology/expressions";
import type { Listed } from "../terminology/useConceptList";

type Part = Pick<Listed, "code" | "term">;
type Refinement = { attribute: Part; value: Part };

interface Props {
  binding: Schema["Binding"];
  focus: Listed;
  onTake: Take;
  onLeave: () => void;
}

export function ExpressionBuilder({ binding, focus, onTake, onLeave }: Props) {
  const { terminology, branch } = binding;
  const [refinements, setRefinements] = useState<Refinement[]>([]);
  const [attribute, setAttribute] = useState<Part | null>(null);
  const [id, queries] = [useId(), useQueryClient()];
  const once = <T,>(key: unknown, queryFn: () => Promise<T>) =>
    queries.fetchQuery({ queryKey: ["expression", id, key], queryFn, staleTime: Infinity });
  const built = (some: Refinement[]): Promise<Listed> =>
    once(some, async () => {
      const last = some.at(-1);
      if (!last) return focus;
      const { code: expression } = await built(some.slice(0, -1));
      const refinement = { attribute: last.attribute.code, value: last.value.code };
      return checkedExpression(terminology, { expression, refinement, branch });
    });
  const path = { terminology_id: terminology.id };
  const choices = () =>
    once(attribute?.code ?? "", () =>
      answer(
        attribute
          ? client.GET("/api/v1/terminologies/{terminology_id}/values/", {
              params: { path, query: { attribute: attribute.code } },
            })
          : client.GET("/api/v1/terminologies/{terminology_id}/attributes/", { params: { path } }),
      ),
    );
  const back = () => {
    if (attribute) return setAttribute(null);
    const last = refinements.at(-1);
    if (!last) return onLeave();
    setRefinements(refinements.slice(0, -1));
    setAttribute(last.attribute);
  };
  const picking: Picking = {
    branch: async () => (await choices()).branch,
    candidates: async () => {
      const whole = attribute || !refinements.length ? [] : [await built(refinements)];
      return [...whole, ...(await choices()).usual];
    },
    take: (concept, beside) => {
      if (attribute) {
        setRefinements([...refinements, { attribute, value: concept }]);
        setAttribute(null);
      } else if (isExpression(concept.code)) onTake(concept, beside);
      else setAttribute(concept);
    },
    back,
    takesExpressions: attribute !== null,
    prompt: attribute ? `${attribute.term}: type its value` : "An attribute to add",
  };
  return (
    <>
      <p className="refinements small" role="status">
        <strong>{focus.term}</strong>
        {refinements.map((x, index) => (
          <span key={index}>
            {x.attribute.term}: <strong>{x.value.term}</strong>
          </span>
        ))}
        {attribute && <span>{attribute.term}: …</span>}
      </p>
      <ConceptSearch
        key={`${refinements.length} ${attribute?.code}`}
        terminology={terminology}
        picking={picking}
      />
      <div className="spread small quiet">
        <span>
          <kbd>↑ ↓</kbd> move <kbd>Enter</kbd>{" "}
          {attribute ? "choose the value" : "choose an attribute"}
          {!attribute && refinements.length > 0 && ", or take the expression"}
        </span>
        <button onClick={back}>
          Back <kbd>Backspace</kbd>
        </button>
      </div>
    </>
  );
}
