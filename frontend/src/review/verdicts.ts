/** A reviewer's choices so far, what each key does to them, and the work that they make. */
import type { Schema } from "../api/client";
import { spanOf, stateOf } from "../editor/opening";
import { type Detail, detailKey, signature, type State } from "../editor/state";

export interface Verdicts {
  /** For each difference, the sides that are kept; null until it is decided. */
  readonly choices: readonly (readonly number[] | null)[];
  readonly at: number;
}

const KEY = "suture.verdicts";

/** They outlast a reload and a new login, while the work stays the same. */
export function remember({ basis }: Schema["Adjudication"], verdicts: Verdicts) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ [basis]: verdicts }));
  } catch {
    // Storage is forbidden.
  }
}

export function recalled({ basis, differences }: Schema["Adjudication"]): Verdicts {
  const none = { choices: differences.map(() => null), at: 0 };
  try {
    return (
      (JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Record<string, Verdicts>)[basis] ?? none
    );
  } catch {
    return none;
  }
}

/** Goes on to the next one that is undecided. */
export function choose({ choices }: Verdicts, at: number, sides: number[]): Verdicts {
  const now = choices.map((choice, index) => (index === at ? sides : choice));
  const next = [now.indexOf(null, at), now.indexOf(null), at].find((index) => index >= 0);
  return { choices: now, at: next ?? at };
}

export function afterKey(
  verdicts: Verdicts,
  key: string,
  { keys, differences }: Schema["Adjudication"],
): Verdicts | undefined {
  const { choices, at } = verdicts;
  const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (!choices.length) return undefined;
  if (by) return { choices, at: Math.min(Math.max(at + by, 0), choices.length - 1) };
  if (key === "+" || key === "=")
    return differences[at]?.conflicts.length ? verdicts : choose(verdicts, at, [...keys.keys()]);
  if (key === "0") return choose(verdicts, at, []);
  const side = keys.indexOf(key.toUpperCase());
  return side < 0 ? undefined : choose(verdicts, at, [side]);
}

/** As the editor would draw it: what is agreed or chosen is solid, and what is undecided dashed. */
export function drawn(
  { text: whole, agreed, differences }: Schema["Adjudication"],
  { choices }: Verdicts,
): State {
  const text = Array.from(whole);
  const once = (findings: Schema["Finding"][]) => [
    ...new Map(findings.map(spanOf).map((span) => [signature(text, span), span])),
  ];
  const chosen = differences.flatMap(({ sides }, at) =>
    (choices[at] ?? []).flatMap((side) => sides[side] ?? []),
  );
  const undecided = differences.flatMap(({ sides }, at) => (choices[at] ? [] : sides.flat()));
  const kept = [...agreed, ...chosen];
  const mentions = once(kept).map(([id, span]) => ({ ...span, id, flag: "" }));
  const idOf = (span: Schema["Span"] | null) => (span ? signature(text, spanOf(span)) : "");
  const details = kept.flatMap((finding) =>
    finding.drawn.map(
      ({ target, ...said }) => ({ ...said, mention: idOf(finding), other: idOf(target) }) as Detail,
    ),
  );
  return {
    ...stateOf(text, {
      mentions,
      details: new Map(details.map((detail) => [detailKey(detail), detail])),
      decisions: new Map(),
      rejections: new Map(),
      status: "open",
      skipReason: "",
    }),
    suggestions: once(undecided).map(([, span]) => ({ ...span, confidence: 1, alternatives: [] })),
  };
}
