/** A document as the server sends it, as the editor's state. */
import type { Schema } from "../api/client";
import { withFirstInFocus } from "./items";
import { rejectionKey } from "./rejections";
import { NO_SCHEME } from "./scheme";
import {
  detailKey,
  signature,
  type Span,
  type State,
  type SuggestedDetail,
  type Suggestion,
  type Work,
} from "./state";

export function spanOf({ label, fragments }: { label: string; fragments: number[][] }): Span {
  return { label, fragments: fragments.map(([start = 0, end = 0]) => [start, end]) };
}

export function suggestionOf(sent: Schema["Suggestion"]): Suggestion {
  const alternatives = sent.alternatives.map((reading) => reading.map(spanOf));
  return { ...spanOf(sent), confidence: sent.confidence, alternatives, codes: sent.codes };
}

export function suggestedDetailOf(sent: Schema["SuggestedDetail"]): SuggestedDetail {
  return { ...sent, mention: spanOf(sent.mention), target: sent.target && spanOf(sent.target) };
}

export function opened(document: Schema["Document"], label: string | null): State {
  const text = Array.from(document.text);
  const decisions = document.decisions.map((sent) => ({
    ...spanOf(sent),
    verdict: sent.verdict,
    inBulk: sent.in_bulk,
  }));
  const state = stateOf(text, {
    mentions: document.mentions.map((m) => ({ ...spanOf(m), id: m.id, flag: m.flag })),
    details: new Map(document.details.map((x) => [detailKey(x), { ...x, value: x.value ?? "" }])),
    decisions: new Map(decisions.map((decision) => [signature(text, decision), decision])),
    rejections: new Map(document.rejected_details.map((x) => [rejectionKey(x), x])),
    status: document.status,
    skipReason: document.skip_reason,
  });
  return withFirstInFocus({
    ...state,
    filled: document.filled_fields,
    suggestions: document.suggestions.map(suggestionOf),
    suggestedDetails: document.suggested_details.map(suggestedDetailOf),
    nextNumber: document.next_number,
    label,
  });
}

/** With nothing suggested, in focus or under way. */
export const stateOf = (text: State["text"], work: Work): State => ({
  text,
  work,
  scheme: NO_SCHEME,
  filled: {},
  suggestions: [],
  suggestedDetails: [],
  nextNumber: 1,
  focus: null,
  selected: [],
  label: null,
  armed: null,
  cursor: null,
  wordKeys: null,
  linking: null,
  trial: null,
  showsAllLinks: false,
  outside: new Map(),
  conventions: new Map(),
  hidden: new Set(),
  past: [],
  future: [],
});
