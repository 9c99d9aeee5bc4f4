/** For tests: a document as the server sends it, and a state in plain words. */
import type { Schema } from "../api/client";
import { inWords } from "./fragments";
import { attributesOf, isFlagged, itemsOf } from "./items";
import { opened } from "./opening";
import type { State } from "./state";

export function sample(document: Partial<Schema["Document"]>): State {
  const empty = { mentions: [], details: [], decisions: [], suggestions: [], skip_reason: "" };
  const whole = { ...empty, status: "open", next_number: 1, ...document };
  return opened(whole as Schema["Document"], "ADR");
}

export const shown = (state: State) =>
  itemsOf(state).map((item) =>
    [item.mention?.id ?? "?", item.label, inWords(state.text, item.fragments), attributesOf(item)]
      .concat(isFlagged(item) && !item.mention?.flag ? "⚑" : [])
      .filter(Boolean)
      .join(" "),
  );
