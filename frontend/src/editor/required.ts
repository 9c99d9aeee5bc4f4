/** What a document must have before it is accepted. */
import { fieldValue } from "./fields";
import { itemsOf } from "./items";
import type { Item, State } from "./state";

export interface Lacking {
  readonly fields: readonly string[];
  readonly items: readonly Item[];
}

export function lackingIn(state: State): Lacking {
  const isEmpty = ({ name }: { name: string }) => !fieldValue(state, name);
  const fields = state.scheme.document_fields.filter((x) => x.is_required && isEmpty(x));
  return {
    fields: fields.map(({ name }) => name),
    items: itemsOf(state).filter(({ lacks }) => lacks),
  };
}
