/** A document's state, and how far each of its readers has come, in words. */
import type { Schema } from "../api/client";

export const STATES: Record<Schema["DocumentState"], string> = {
  unread: "unread",
  in_progress: "in progress",
  awaiting_second: "needs 2nd reading",
  disputed: "disputed",
  accepted: "accepted",
  skipped: "skipped",
};

const STAGES: Record<Schema["Reader"]["stage"], string> = {
  left: "left unfinished by",
  assigned: "for",
  reading: "with",
  accepted: "accepted by",
  skipped: "skipped by",
};

export function readersInWords(readers: Schema["Reader"][]): string[] {
  return Object.entries(STAGES).flatMap(([stage, words]) => {
    const names = readers.filter((x) => x.stage === stage).map((x) => x.username);
    return names.length ? `${words} ${names.join(", ")}` : [];
  });
}
