/** For tests: a document as the server sends it, and a state in plain words. */
import type { Schema } from "../api/client";
import { inWords } from "./fragments";
import { isFlagged, itemsOf } from "./items";
import { opened } from "./opening";
import { NO_SCHEME, type Scheme } from "./scheme";
import type { State } from "./state";

const option = (value: string, meaning = "") => ({ value, key: "", meaning });

export const attribute = (name: string, values: string[], more = {}) =>
  ({
    name,
    values,
    applies_to: ["<ANY>"],
    options: (values.length ? values : [""]).map((value) =>
      option(value, /^neg/i.test(value || name) ? "negated" : ""),
    ),
    default: null,
    is_required: false,
    ...more,
  }) as Schema["Attribute"];

export const relation = (name: string, sources: string[], targets: string[], more = {}) => ({
  id: 0,
  name,
  sources,
  targets,
  target_fields: [],
  is_equivalence: false,
  is_required: false,
  ...more,
});

export function sample(document: Partial<Schema["Document"]>, scheme: Partial<Scheme> = {}): State {
  const empty = {
    mentions: [],
    details: [],
    decisions: [],
    suggestions: [],
    skip_reason: "",
    rejected_details: [],
    suggested_details: [],
  };
  const whole = { ...empty, status: "open", next_number: 1, filled_fields: {}, ...document };
  const usual = { ...NO_SCHEME, attributes: [attribute("Negated", [])] };
  return { ...opened(whole as Schema["Document"], "ADR"), scheme: { ...usual, ...scheme } };
}

export const shown = (state: State) =>
  itemsOf(state).map((item) =>
    [item.mention?.id ?? "?", item.label, inWords(state.text, item.fragments), item.attributes]
      .concat(isFlagged(item) && !item.mention?.flag ? "⚑" : [])
      .filter(Boolean)
      .join(" "),
  );
