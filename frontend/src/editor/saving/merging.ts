/**
 * An edit that was made on an old revision, made again on today's.
 *
 * Mentions are recognised by their words, since two tabs give the same ids to different ones. Where
 * the two disagree, nothing is dropped: the mention stays, or both do, with a question on it.
 */
import { overlap } from "../fragments";
import { spanOf } from "../opening";
import {
  type Decision,
  type Detail,
  detailKey,
  type Mention,
  signature,
  type Span,
  type State,
  type Work,
} from "../state";
import { type Operation, operationsBetween } from "./operations";

/** What its operations concern, as it was before them. */
export interface Base {
  mentions: Record<string, Mention>;
  details: Record<string, string>;
  /** The signatures that had been decided. */
  decided: string[];
  nextNumber: number;
}

const CHANGED_TWICE = "This was also changed or removed elsewhere. Keep what is right.";
const REMOVED_ONCE = "One tab removed this, and another kept or changed it. Is it right?";

export function baseOf({ text, work, nextNumber }: State, operations: Operation[]): Base {
  const base: Base = { mentions: {}, details: {}, decided: [], nextNumber };
  const ids = new Set<string>();
  for (const operation of operations) {
    if ("id" in operation) ids.add(operation.id);
    if (operation.kind === "decide") {
      const key = signature(text, spanOf(operation));
      if (work.decisions.has(key)) base.decided.push(key);
    }
    if (operation.kind === "set_detail") {
      ids.add(operation.detail.mention).add(operation.detail.other);
    }
  }
  for (const mention of work.mentions) if (ids.has(mention.id)) base.mentions[mention.id] = mention;
  for (const [key, detail] of work.details)
    if (ids.has(detail.mention)) base.details[key] = detail.value;
  return base;
}

export function rebased(operations: Operation[], base: Base, saved: State): Operation[] {
  const merger = new Merger(base, saved, operations);
  for (const operation of operations) merger.apply(operation);
  return operationsBetween(saved.work, merger.work());
}

class Merger {
  private readonly mentions: Map<string, Mention>;
  private readonly details: Map<string, Detail>;
  private readonly decisions: Map<string, Decision>;
  private finish: Partial<Work> = {};
  /** What this edit's ids have become. */
  private readonly ids = new Map<string, string>();
  /** Suggestions that it accepts and that were turned down meanwhile, and whether in bulk. */
  private readonly disputed = new Map<string, boolean>();
  private number: number;

  constructor(
    private readonly base: Base,
    private readonly saved: State,
    operations: Operation[],
  ) {
    this.mentions = new Map(saved.work.mentions.map((mention) => [mention.id, mention]));
    this.details = new Map(saved.work.details);
    this.decisions = new Map(saved.work.decisions);
    this.number = Math.max(saved.nextNumber, base.nextNumber);
    for (const operation of operations) {
      if (operation.kind !== "decide" || operation.verdict !== "accepted") continue;
      const key = this.key(spanOf(operation));
      const theirs = this.decisions.get(key)?.verdict ?? "accepted";
      if (theirs !== "accepted" && !base.decided.includes(key) && !this.find(spanOf(operation)))
        this.disputed.set(key, Boolean(operation.in_bulk));
    }
  }

  work(): Work {
    const { details, decisions } = this;
    const mentions = [...this.mentions.values()];
    return { ...this.saved.work, mentions, details, decisions, ...this.finish };
  }

  apply(operation: Operation) {
    switch (operation.kind) {
      case "add":
        return this.add({ ...spanOf(operation), id: operation.id, flag: operation.flag });
      case "change":
        return this.change({ ...spanOf(operation), id: operation.id, flag: operation.flag });
      case "remove":
        return this.remove(operation.id);
      case "set_detail":
        return this.setDetail(operation.detail);
      case "decide":
        return this.decide(spanOf(operation), operation.verdict, Boolean(operation.in_bulk));
      case "set_status":
        this.finish = { status: operation.status, skipReason: operation.reason ?? "" };
    }
  }

  private add(mention: Mention) {
    const inBulk = this.disputed.get(this.key(mention));
    if (inBulk) return; // it only came with the document
    const id = this.put(mention);
    if (inBulk === false) this.ask(id, REMOVED_ONCE);
  }

  private change(mention: Mention) {
    const [old, twin] = [this.unchanged(mention.id), this.find(mention)];
    if (old && twin && twin !== old) this.mentions.delete(old.id);
    const id = twin?.id ?? old?.id;
    if (!id) return this.ask(this.put(mention), CHANGED_TWICE);
    if (id === old?.id) this.mentions.set(id, { ...mention, id });
    this.ids.set(mention.id, id);
  }

  private remove(id: string) {
    const [old, heir] = [this.unchanged(id), this.heir(id)];
    const known = this.base.details;
    const isNews = ({ mention, ...detail }: Detail) =>
      mention === old?.id && known[detailKey({ ...detail, mention: id })] !== detail.value;
    const matters = (detail: Detail) =>
      ["note", "attribute"].includes(detail.kind) && isNews(detail);
    if (old && ![...this.details.values()].some(matters)) this.mentions.delete(old.id);
    else if (heir) this.ask(heir.id, REMOVED_ONCE);
  }

  private setDetail(given: Omit<Detail, "value"> & { value: string | null }) {
    const [mention, other] = [given.mention, given.other].map((id) => {
      const [now, was] = [this.ids.get(id) ?? this.heir(id)?.id, this.base.mentions[id]];
      if (now || !was || given.value === null) return now ?? "";
      this.ask(this.put(was), REMOVED_ONCE);
      return this.ids.get(id);
    });
    if (!mention || (given.other && !other)) return;
    const detail = { ...given, mention, other: other ?? "" };
    const theirs = this.details.get(detailKey(detail))?.value;
    const isText = given.kind === "note" || given.kind === "question";
    const differs = ![undefined, given.value, this.base.details[detailKey(given)]].includes(theirs);
    const both = [theirs, given.value].filter(Boolean).join(" / ");
    const value = isText && differs ? both : given.value;
    if (value === null) this.details.delete(detailKey(detail));
    else this.details.set(detailKey(detail), { ...detail, value });
    if (differs && !isText) this.ask(mention, `Another tab had set ${given.name} to “${theirs}”.`);
  }

  private decide(span: Span, verdict: Decision["verdict"] | null, inBulk: boolean) {
    const [key, kept] = [this.key(span), this.find(span)];
    if (this.disputed.get(key)) return;
    if (verdict) this.decisions.set(key, { ...span, verdict, inBulk });
    else this.decisions.delete(key);
    if (kept && verdict && verdict !== "accepted") this.ask(kept.id, REMOVED_ONCE);
  }

  /** Its id here. One that an undo brings back keeps its own, and with that its details. */
  private put(mention: Mention): string {
    const isOld = !(Number(mention.id.slice(1)) >= this.base.nextNumber);
    const isFree = isOld && !this.mentions.has(mention.id);
    const id = this.find(mention)?.id ?? (isFree ? mention.id : `T${this.number++}`);
    if (!this.mentions.has(id)) this.mentions.set(id, { ...mention, id });
    this.ids.set(mention.id, id);
    return id;
  }

  private ask(mention: string, value: string) {
    const question: Detail = { kind: "question", mention, name: "", other: "", value };
    if (!this.details.has(detailKey(question))) this.details.set(detailKey(question), question);
  }

  private key(span: Span) {
    return signature(this.saved.text, span);
  }

  private find(span: Span): Mention | undefined {
    const key = this.key(span);
    for (const mention of this.mentions.values()) if (this.key(mention) === key) return mention;
    return undefined;
  }

  private unchanged(id: string): Mention | undefined {
    const [was, now] = [this.base.mentions[id], this.mentions.get(id)];
    return was && (now && this.key(now) === this.key(was) ? now : this.find(was));
  }

  /** The mention that it is now, also if its label or its ends have changed. */
  private heir(id: string): Mention | undefined {
    const [was, now] = [this.base.mentions[id], this.mentions.get(id)];
    return (
      this.unchanged(id) ?? (was && now && overlap(was.fragments, now.fragments) ? now : undefined)
    );
  }
}
