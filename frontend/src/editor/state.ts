/** The editor's state, an immutable value. */
import type { Schema } from "../api/client";
import type { Conventions } from "./coordination/conventions";
import { type Characters, type Fragment, tidy } from "./fragments";
import type { Scheme } from "./scheme";

export interface Span {
  readonly label: string;
  readonly fragments: readonly Fragment[];
}

export type Code = Readonly<Schema["SuggestedCode"]>;

export interface Suggestion extends Span {
  /** They become its own when it is accepted as it is. */
  readonly codes?: readonly Code[];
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

/** Something said about a mention, or about the document if it is a field. */
export type Detail = Readonly<Schema["Detail"] & { value: string }>;

/** An attribute, a link or a code that is suggested for an annotation or a suggestion. */
export interface SuggestedDetail extends Omit<Schema["SuggestedDetail"], "mention" | "target"> {
  readonly mention: Span;
  readonly target: Span | null;
}

/** A detail on the page. One that is only suggested names its ends by their items' keys. */
export type ShownDetail = Detail & { readonly suggested?: SuggestedDetail };
export type OpenDetail = Required<Pick<ShownDetail, "suggested">> & Detail;

/** A detail that is never to be suggested again. */
export type Rejection = Readonly<Schema["Rejection"]>;

/** For an event or a group. Two tabs that are offline must not give one to different things. */
export const unusedNumber = () =>
  1 + ((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 999_999_999);

export function detailKey(detail: Omit<Detail, "value">): string {
  const { kind, mention, name, other, event, other_event, group } = detail;
  const events = event || other_event ? [event, other_event] : [];
  return [kind, mention, name, other, ...events, ...(group ? [group] : [])].join(" ");
}

export function codeDetail(mention: string, { name, term, release }: Code): Detail {
  return { kind: "code", mention, name, other: "", value: term, release };
}

/** What is saved. */
export interface Work {
  readonly mentions: readonly Mention[];
  /** Those of a removed mention stay, unseen, and come back with it. */
  readonly details: ReadonlyMap<string, Detail>;
  /** By signature. */
  readonly decisions: ReadonlyMap<string, Decision>;
  readonly rejections: ReadonlyMap<string, Rejection>;
  readonly status: Schema["Status"];
  readonly skipReason: string;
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

/** The words from `anchor` to `head`, which is the one that moves. */
export interface Cursor {
  readonly anchor: Fragment;
  readonly head: Fragment;
}

/** A link that is being made. First its target is chosen, and then its type if several fit. */
export interface Linking {
  /** Items' keys. */
  readonly sources: readonly string[];
  readonly target: string | null;
  /** Of the targets, which are given keys a page at a time. */
  readonly page: number;
  /** It is for the sources that have no link of the chosen type. */
  readonly fillsGaps: boolean;
}

/** Words have keys, which do what the mouse does. */
export interface WordKeys {
  /** The number of the first word that has one. */
  readonly from: number;
  /** The word that was pressed first, and what was in focus before that. */
  readonly start: { readonly word: Fragment; readonly focus: string | null } | null;
}

export interface State extends Moment {
  readonly wordKeys: WordKeys | null;
  readonly scheme: Scheme;
  /** By a code's name, the labels whose branches it is known to be outside of. */
  readonly outside: ReadonlyMap<string, readonly string[]>;
  /** By label. */
  readonly conventions: ReadonlyMap<string, Conventions>;
  /** What metadata gives the document's fields. */
  readonly filled: Readonly<Record<string, string>>;
  /** The keys of items that a command changes along with the focused one. */
  readonly selected: readonly string[];
  readonly linking: Linking | null;
  readonly showsAllLinks: boolean;
  /** Labels whose annotations are not drawn. */
  readonly hidden: ReadonlySet<string>;
  readonly text: Characters;
  readonly suggestions: readonly Suggestion[];
  /** Also those that are settled, or whose mentions are gone. */
  readonly suggestedDetails: readonly SuggestedDetail[];
  readonly nextNumber: number;
  /** What a drag is labelled. */
  readonly label: string | null;
  /** The next drag changes the focused item's fragments, or makes a mention that shares its head. */
  readonly armed: "fragment" | "head" | null;
  readonly cursor: Cursor | null;
  readonly trial: Trial | null;
  readonly past: readonly Moment[];
  readonly future: readonly Moment[];
}

/** What is said about a mention, in few words. */
export interface Summary {
  /** "Negated, severe" */
  readonly attributes: string;
  readonly isNegated: boolean;
  /** "→ Lipitor" */
  readonly targets: string;
  /** Its label is meant to be linked, and it has no link. */
  readonly isUnlinked: boolean;
  /** The required attributes, links and roles that it doesn't have. */
  readonly lacks: string;
}

/** An annotation or an open suggestion, as it is drawn. */
export interface Item extends Span, Summary, Partial<Omit<Suggestion, keyof Span>> {
  readonly key: string;
  /** Null for a suggestion. */
  readonly mention: Mention | null;
  readonly details: readonly Detail[];
  /** Its attributes, codes and links that are suggested, and not yet settled. */
  readonly suggested: readonly OpenDetail[];
  /** Its extent. */
  readonly place: Fragment;
}

const signatures = new WeakMap<Span["fragments"], { label: string; spelled: string }>();

/** Equal for two spans that have the same label and cover the same characters. */
export function signature(text: Characters, { label, fragments }: Span): string {
  const known = signatures.get(fragments);
  if (known?.label === label) return known.spelled;
  const spelled = `${label} ${tidy(text, fragments).join(";")}`;
  signatures.set(fragments, { label, spelled });
  return spelled;
}

export function extent({ fragments }: Span): Fragment {
  return [
    Math.min(...fragments.map(([start]) => start)),
    Math.max(...fragments.map(([, end]) => end)),
  ];
}

/** A trial ends with any other edit, and when the focus moves. */
export function trialOf({ trial, work, focus }: State): Trial | null {
  return trial?.work === work && trial.focus === focus ? trial : null;
}
