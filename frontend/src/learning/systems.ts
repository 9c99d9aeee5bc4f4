/** The systems, in a few words each. */
import type { Schema } from "../api/client";

export type System = Schema["System"];

export const SYSTEMS: Record<System, [name: string, meaning: string]> = {
  transition: ["Suture’s own", "finds mentions with gaps and overlaps"],
  flat: ["Word by word", "finds neither gaps nor overlaps"],
  "bio-extension": ["Word by word, with shared words", "finds simple gaps"],
  hypergraph: ["Linked words", "finds gaps, and may join them wrongly"],
  crf: ["Spelling and neighbours", "the quickest to train, with no gaps"],
  bilstm: ["From your documents alone", "begins with no knowledge of the language"],
  fofe: ["Phrase by phrase", "judges each run of words by itself"],
};
