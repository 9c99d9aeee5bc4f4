/** How far a job has come. */
import type { Schema } from "../api/client";

/** Pre-annotation counts whole documents, and gives its way through a long one in its message. */
export function amountDone({ done, message }: Pick<Schema["Job"], "done" | "message">): number {
  const percent = /(\d+)% of a long document/.exec(message)?.[1] ?? 0;
  return done + Number(percent) / 100;
}
