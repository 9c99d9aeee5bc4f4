/** The editor's state, an immutable value, and what follows from it. */
import type { Schema } from "../api/client";
import { type Characters, type Fragment, tidy } from "./fragments";

export interface Span {
  readonly label: string;
  readonly fragments: readonly Fragment[];
}

export interface Suggestion extends Span {
  readonly confidence: number;
  readonly alternatives: readonly (readonly Span[])[];
}

export interface Mention extends Span {
  readonly id: string;
  readonly flag: string;
}

export interface Decision extends Span {
  readonly verdict: Schema["VerdictEnum"];
  readonly inBulk: boolean;
}

/** What is saved. */
export interface Work {
  readonly mentions: readonly Mention[];
  /** By signature, those made since the document was opened. */
  readonly decisions: ReadonlyMap<string, Decision>;
  readonly status: Schema["Status"];
}

export interface Moment {
  readonly work: Work;
  /** An item's key. */
  readonly focus: string | null;
}

/** Mentions to have in place of some items. */
export interface Reading {
  readonly old: readonly Item[];
  readonly fresh: readonly Span[];
}

/** The readings that a person is stepping through, and the moment that the one in view made. */
export interface Trial extends Moment {
  readonly kind: "alternative" | "split";
  readonly readings: readonly Reading[];
  readonly index: number;
}

export interface State extends Moment {
  readonly text: Characters;
  readonly suggestions: readonly Suggestion[];
  readonly nextNumber: number;
  /** What a drag is labelled. */
  readonly label: string | null;
  /** The next drag adds to the focused item, in place of making a mention. */
  readonly extending: boolean;
  readonly trial: Trial | null;
  readonly past: readonly Moment[];
  readonly future: readonly Moment[];
}

/** An annotation or an open suggestion, as it is drawn. */
export interface Item extends Span, Partial<Omit<Suggestion, keyof Span>> {
  readonly key: string;
  /** Null for a suggestion. */
  readonly mention: Mention | null;
}

function spanOf({ label, fragments }: { label: string; fragments: number[][] }): Span {
  return { label, fragments: fragments.map(([start = 0, end = 0]) => [start, end]) };
}

export function suggestionOf(sent: Schema["Suggestion"]): Suggestion {
  const alternatives = sent.alternatives.map((reading) => reading.map(spanOf));
  return { ...spanOf(sent), confidence: sent.confidence, alternatives };
}

/** More likely wrong than right. */
export const isDoubtful = ({ confidence = 1 }: Item) => confidence < 0.5;

export function opened(document: Schema["Document"], label: string | null): State {
  const mentions = document.mentions.map((m) => ({ ...spanOf(m), id: m.id, flag: m.flag }));
  return withFirstInFocus({
    text: Array.from(document.text),
    work: { mentions, decisions: new Map(), status: document.status },
    suggestions: document.suggestions.map(suggestionOf),
    nextNumber: document.next_number,
    focus: null,
    label,
    extending: false,
    trial: null,
    past: [],
    future: [],
  });
}

/** The first thing that waits for a person. */
export function withFirstInFocus(state: State): State {
  const first = itemsOf(state).find((item) => !item.mention || item.mention.flag);
  return { ...state, focus: first?.key ?? null };
}

/** Equal for two spans that have the same label and cover the same characters. */
export function signature(text: Characters, { label, fragments }: Span): string {
  return `${label} ${tidy(text, fragments).join(";")}`;
}

export function extent({ fragments }: Span): Fragment {
  return [
    Math.min(...fragments.map(([start]) => start)),
    Math.max(...fragments.map(([, end]) => end)),
  ];
}

/** In reading order. Finished work shows no suggestions. */
export function itemsOf({ text, work, suggestions }: Pick<State, "text" | "work" | "suggestions">) {
  const taken = new Set([
    ...work.decisions.keys(),
    ...work.mentions.map((m) => signature(text, m)),
  ]);
  const items: Item[] = work.mentions.map((mention) => ({ ...mention, key: mention.id, mention }));
  for (const span of work.status === "open" ? suggestions : []) {
    const key = signature(text, span);
    if (!taken.has(key)) items.push({ ...span, key, mention: null });
  }
  return items
    .map((item) => ({ item, place: extent(item) }))
    .sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1])
    .map(({ item }) => item);
}

export function focused(state: State): Item | undefined {
  return itemsOf(state).find((item) => item.key === state.focus);
}

/** A trial ends with any other edit, and when the focus moves. */
export function trialOf({ trial, work, focus }: State): Trial | null {
  return trial?.work === work && trial.focus === focus ? trial : null;
}
