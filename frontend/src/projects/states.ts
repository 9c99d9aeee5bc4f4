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

export function readerInWords({ username, stage }: Schema["Reader"]): string {
  return {
    assigned: `for ${username}`,
    reading: `with ${username}`,
    left: `left unfinished by ${username}`,
    accepted: `accepted by ${username}`,
    skipped: `skipped by ${username}`,
  }[stage];
}
