/** A terminology in one sentence. */
import type { Schema } from "../api/client";
import { count } from "../shell/wording";

export function summary({ kind, release, concepts, terms, url }: Schema["Terminology"]): string {
  const held = url || `${count(concepts ?? 0, "active concept")}, ${count(terms ?? 0, "term")}`;
  return `${kind === "table" ? "Your own table" : kind}, release ${release}: ${held}.`;
}
