/** The difference between two states of work, as the operations that the server applies. */
import type { Schema } from "../../api/client";
import { spanOf } from "../opening";
import { rejectionKey, rejectionOf } from "../rejections";
import { pageOf } from "../suggestedDetails";
import { signature, type Span, type State, type Work } from "../state";

export type Operation = Schema["OperationRequest"];

function plain({ label, fragments }: Span) {
  return { label, fragments: fragments.map((fragment) => [...fragment]) };
}

export function operationsBetween(before: Work, after: Work): Operation[] {
  const operations: Operation[] = [];
  const left = new Map(before.mentions.map((mention) => [mention.id, mention]));
  for (const mention of after.mentions) {
    const earlier = left.get(mention.id);
    left.delete(mention.id);
    if (earlier === mention) continue;
    const content = { id: mention.id, flag: mention.flag, ...plain(mention) };
    operations.push({ kind: earlier ? "change" : "add", ...content });
  }
  for (const id of left.keys()) operations.push({ kind: "remove", id });
  for (const [key, detail] of after.details) {
    if (before.details.get(key) !== detail) operations.push({ kind: "set_detail", detail });
  }
  for (const [key, detail] of before.details) {
    if (!after.details.has(key))
      operations.push({ kind: "set_detail", detail: { ...detail, value: null } });
  }
  for (const [key, decision] of after.decisions) {
    if (before.decisions.get(key) === decision) continue;
    const { verdict, inBulk } = decision;
    operations.push({ kind: "decide", ...plain(decision), verdict, in_bulk: inBulk });
  }
  for (const [key, decision] of before.decisions) {
    if (!after.decisions.has(key))
      operations.push({ kind: "decide", ...plain(decision), verdict: null });
  }
  for (const [key, about] of after.rejections) {
    if (!before.rejections.has(key))
      operations.push({ kind: "reject_detail", about, is_rejected: true });
  }
  for (const [key, about] of before.rejections) {
    if (!after.rejections.has(key))
      operations.push({ kind: "reject_detail", about, is_rejected: false });
  }
  if (before.status !== after.status || before.skipReason !== after.skipReason) {
    operations.push({ kind: "set_status", status: after.status, reason: after.skipReason });
  }
  return operations;
}

/** With each decision saying whether it is about a suggestion, or about the person's own work. */
export function withOrigins(operations: Operation[], state: State): Operation[] {
  if (!operations.some(({ kind }) => kind === "decide" || kind === "reject_detail"))
    return operations;
  const { text, suggestions } = state;
  const suggested = new Set([
    ...suggestions.map((span) => signature(text, span)),
    ...pageOf(state).open.map((x) => rejectionKey(rejectionOf(text, x.suggested))),
  ]);
  return operations.map((x) => {
    if (x.kind === "decide")
      return { ...x, was_suggested: suggested.has(signature(text, spanOf(x))) };
    return x.kind === "reject_detail"
      ? { ...x, was_suggested: suggested.has(rejectionKey(x.about)) }
      : x;
  });
}
