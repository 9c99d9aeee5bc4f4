/** For tests: a phrase's readings in plain words. */
import { inWords } from "../fragments";
import type { Conventions } from "./conventions";
import { readingsOf } from "./splits";

export function readings(phrase: string, conventions?: Conventions): string[] {
  const text = Array.from(`😀 ${phrase}.`);
  return readingsOf(text, [2, text.length - 1], conventions).map((mentions) =>
    mentions.map((fragments) => inWords(text, fragments)).join(" | "),
  );
}
