/**
 * An edit that was made on an old revision, made again on today's.
 *
 * Mentions are recognised by their words, since two tabs give the same ids to different ones. Where
 * the two disagree, nothing is dropped: the mention stays, or both do, with a question on it.
 * If the work was accepted meanwhile and the edit changes it, it is open again.
 */
import { overlap } from "../fragments";
import { spanOf } from "../opening";
import { rejectionKey, rejectionKeyFor } from "../rejections";
import { hasRole } from "../scheme";
import {
  type Decision,
  type Detail,
  detailKey,
  type Mention,
  type Rejection,
  signature,
  type Span,
  type State,
  type Work,
} from "../state";
import { type Base, isSet, type Said, saidIn } from "./base";
import { eventsAmong, savedEvent, savedGroup, uniteGroups } from "./counterparts";
import { type Operation, operationsBetween } from "./operations";

const CHANGED_TWICE = "This was also changed or removed elsewhere. Keep what is right.";
const REMOVED_ONCE = "One tab removed this, and another kept or changed it. Is it right?";
const EVENT_REMOVED_ONCE = "One tab removed an event of this, and another added to it.";
const LEFT_ONCE = "One tab took this out of an equivalence, and another made it part of one.";
const REJECTED_ONCE = "One tab rejected a detail of this, and another took it. Is it right?";
const RELABELLED = "One tab linked this, and another relabelled it. Do its links still fit?";

const isAbout = ({ mention, other }: Detail, id: string) => mention === id || other === id;

/**
 * `shared` remembers, from edit to edit, the mentions that both tabs have made. `tell` gets what
 * would be a question, in a document that has no mention to put one on.
 */
export function rebased(
  operations: Operation[],
  base: Base,
  saved: State,
  shared: Set<string>,
  tell?: (text: string) => void,
) {
  const merger = new Merger(base, saved, shared, operations);
  for (const operation of operations) merger.apply(operation);
  if (merger.unasked.length) tell?.(merger.unasked.join(" "));
  const merged = operationsBetween(saved.work, merger.work());
  const setsStatus = operations.some(({ kind }) => kind === "set_status");
  const isRewritten = merged.some(({ kind }) => kind !== "decide" && kind !== "reject_detail");
  if (saved.work.status === "accepted" && isRewritten && !setsStatus)
    merged.unshift({ kind: "set_status", status: "open", reason: "" });
  return merged;
}

class Merger {
  readonly unasked: string[] = [];
  private readonly mentions: Map<string, Mention>;
  private readonly details: Map<string, Detail>;
  private readonly decisions: Map<string, Decision>;
  private readonly rejections: Map<string, Rejection>;
  private finish: Partial<Work> = {};
  /** What this edit's ids have become. */
  private readonly ids = new Map<string, string>();
  /** Suggestions that it accepts and that were turned down meanwhile, and whether in bulk. */
  private readonly disputed = new Map<string, boolean>();
  /** The ids of mentions that it adds or changes, and whether the other tab had done the same. */
  private readonly drawn = new Map<string, boolean>();
  private readonly removed = new Set<string>();
  /** The details that this tab knows of: the base's, and then the edit's. */
  private readonly known: Detail[];
  private number: number;

  constructor(
    private readonly base: Base,
    private readonly saved: State,
    private readonly shared: Set<string>,
    private readonly operations: Operation[],
  ) {
    this.mentions = new Map(saved.work.mentions.map((mention) => [mention.id, mention]));
    this.details = new Map(saved.work.details);
    this.decisions = new Map(saved.work.decisions);
    this.rejections = new Map(saved.work.rejections);
    this.known = [...Object.values(base.details), ...saidIn(operations).filter(isSet)];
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
    const { details, decisions, rejections } = this;
    const mentions = [...this.mentions.values()];
    this.askAboutRejected();
    uniteGroups(details, this.saved.work.details, (id) => this.mentions.has(id));
    return { ...this.saved.work, mentions, details, decisions, rejections, ...this.finish };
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
      case "reject_detail":
        if (operation.is_rejected)
          this.rejections.set(rejectionKey(operation.about), operation.about);
        else this.rejections.delete(rejectionKey(operation.about));
        return;
      case "set_status":
        this.finish = { status: operation.status, skipReason: operation.reason ?? "" };
    }
  }

  /** A detail that comes from one tab, and its rejection from the other. */
  private askAboutRejected() {
    const { text, work } = this.saved;
    const isMine = (detail: Detail) =>
      this.known.some(
        (x) =>
          x.name === detail.name &&
          this.idOf(x.mention) === detail.mention &&
          (this.idOf(x.other) ?? "") === detail.other &&
          x.value === detail.value,
      );
    for (const [key, detail] of this.rejections.size ? [...this.details] : []) {
      const ends = [this.mentions.get(detail.mention), this.mentions.get(detail.other)] as const;
      const rejection = rejectionKeyFor(text, detail, ...ends);
      if (!this.rejections.has(rejection)) continue;
      const isAgainstTheirs = work.rejections.has(rejection)
        ? work.details.get(key)?.value !== detail.value && !this.base.rejected?.includes(rejection)
        : !isMine(detail);
      if (isAgainstTheirs) this.ask(detail.mention, REJECTED_ONCE);
    }
  }

  private add(mention: Mention) {
    const inBulk = this.disputed.get(this.key(mention));
    if (inBulk) return; // it only came with the document
    const isTheirs = Boolean(this.find(mention));
    const id = this.put(mention);
    this.drawn.set(mention.id, isTheirs);
    if (isTheirs) this.shared.add(this.key(mention));
    else this.restoreDetails(mention.id, id);
    if (inBulk === false) this.ask(id, REMOVED_ONCE);
  }

  /** The server's details under this id may be of another tab's mention. */
  private restoreDetails(own: string, id: string) {
    for (const [key, detail] of this.details) if (isAbout(detail, id)) this.details.delete(key);
    for (const detail of Object.values(this.base.details)) {
      if (isAbout(detail, own)) this.setDetail(detail, false);
    }
  }

  private change(mention: Mention) {
    const [old, twin] = [this.unchanged(mention.id), this.find(mention)];
    this.drawn.set(mention.id, Boolean(twin) && twin !== old);
    if (twin && twin !== old) {
      if (old) this.remove(mention.id);
      this.shared.add(this.key(twin));
      this.ids.set(mention.id, twin.id);
    } else if (old && (twin || !this.shared.has(this.key(old)))) {
      this.mentions.set(old.id, { ...mention, id: old.id });
      this.ids.set(mention.id, old.id);
      const links = this.newsOf(old.id, mention.id).filter((x) => x.other || x.group);
      if (old.label !== mention.label && links.length) this.ask(old.id, RELABELLED);
    } else this.ask(this.put(mention), CHANGED_TWICE);
  }

  private remove(id: string) {
    const [old, heir] = [this.unchanged(id), this.heir(id)];
    this.removed.add(id);
    if (old && (this.shared.delete(this.key(old)) || this.standsForAnother(old, id))) return;
    if (old && !this.newsOf(old.id, id).length) this.mentions.delete(old.id);
    else if (heir) this.ask(heir.id, REMOVED_ONCE);
  }

  /** A merge of labels has made one mention of this and another, which the edit keeps. */
  private standsForAnother(mention: Mention, own: string): boolean {
    const isKept = (id: string) => !this.operations.some((x) => x.kind === "remove" && x.id === id);
    return Object.values(this.base.mentions)
      .filter((x) => x.id !== own && this.key(x) === this.key(mention))
      .some(({ id }) => isKept(id) && this.unchanged(id) === mention);
  }

  /** What the other tab has said about it that this one hasn't seen. */
  private newsOf(id: string, own: string): Detail[] {
    const spelled = ({ kind, name, value }: Detail) => [kind, name, value].join(" ");
    const seen = Object.values(this.base.details)
      .filter((x) => isAbout(x, own))
      .map(spelled);
    return [...this.details.values()]
      .filter((x) => isAbout(x, id) && x.value !== CHANGED_TWICE && x.value !== REMOVED_ONCE)
      .filter((x) => !seen.includes(spelled(x)));
  }

  private setDetail(given: Said, revives = true) {
    const [mention, other] = [given.mention, given.other].map((id) => {
      const [now, was] = [this.idOf(id), this.base.mentions[id]];
      if (now || !was || !revives || given.value === null) return now ?? "";
      this.ask(this.put(was), REMOVED_ONCE);
      return this.ids.get(id);
    });
    if ((given.mention && !mention) || (given.other && !other)) return;
    const detail = { ...given, mention: mention ?? "", other: other ?? "" };
    if (given.event) {
      const own = eventsAmong(this.known, given.mention);
      detail.event = savedEvent(
        given.event,
        own,
        eventsAmong(this.details.values(), detail.mention),
      );
      if (given.kind === "event" && detail.event !== given.event) return; // it is the other tab's too
    }
    if (given.group) return this.setMember(given, detail);
    if (given.kind === "argument" && this.hasRival(given, detail))
      this.ask(
        detail.mention,
        `Another tab gave it a different ${given.name}. Keep what is right.`,
      );
    if (given.value !== null && given.kind !== "event") {
      this.keepEvent(detail.mention, detail.event);
      this.keepEvent(detail.other, given.other_event);
    }
    const theirs = this.details.get(detailKey(detail))?.value;
    const isText = given.kind === "note" || given.kind === "question";
    const was = this.base.details[detailKey(given)]?.value;
    if (this.yields(given, was, theirs)) return;
    const isChosen = was !== undefined || !this.isDefault(given, theirs);
    const differs = isChosen && ![undefined, given.value, was].includes(theirs);
    const both = [theirs, given.value].filter(Boolean).join(" / ");
    const value = isText && differs ? both : given.value;
    if (value === null) this.details.delete(detailKey(detail));
    else this.details.set(detailKey(detail), { ...detail, value });
    if (differs && !isText)
      this.report(detail.mention, `Another tab had set ${given.name} to “${theirs}”.`);
  }

  /** A lost value is named even if there is a question already. A field's goes on any mention. */
  private report(own: string, text: string) {
    const mention = own || this.mentions.keys().next().value;
    if (!mention) {
      this.unasked.push(text);
      return;
    }
    const question = { kind: "question", mention, name: "", other: "" } as const;
    const earlier = this.details.get(detailKey(question))?.value;
    if (earlier?.includes(text)) return;
    this.details.set(detailKey(question), {
      ...question,
      value: earlier ? `${earlier} / ${text}` : text,
    });
  }

  /** A default that only comes or goes with its mention leaves what the other tab has chosen. */
  private yields(given: Said, was: string | undefined, theirs: string | undefined): boolean {
    if (given.value === null) {
      const isKept = this.mentions.has(this.idOf(given.mention) ?? "");
      return this.removed.has(given.mention) && isKept && this.isDefault(given, was);
    }
    const inBoth = this.drawn.get(given.mention);
    if (inBoth === undefined || was !== undefined) return false;
    return this.isDefault(given, given.value) && (inBoth || theirs !== undefined);
  }

  private isDefault({ kind, name }: Said, value: string | undefined): boolean {
    const { defaults = [] } = this.base;
    return defaults.some((x) => x.kind === kind && x.name === name && x.value === value);
  }

  /** `detail` is what was `given`, with the saved ids. */
  private setMember(given: Said, detail: Said) {
    const own = Object.values(this.base.details).filter(({ group }) => group === given.group);
    const ids = own.map(({ mention }) => this.idOf(mention));
    const member = { ...detail, value: "", group: savedGroup(given, ids, this.saved.work.details) };
    const key = detailKey(member);
    if (given.value !== null) {
      this.keepEvent(member.mention, member.event);
      this.details.set(key, this.details.get(key) ?? member);
      return;
    }
    // In a group that has joined a larger one, the other tab may have made this member too.
    const isUnseen = (x: Detail) => x.group === member.group && !ids.includes(x.mention);
    const isShared = member.group !== given.group && [...this.details.values()].some(isUnseen);
    const isMoved = saidIn(this.operations).some(
      (x) => isSet(x) && x.group && x.mention === given.mention && x.name === given.name,
    );
    if (!isShared) this.details.delete(key);
    else if (!isMoved && this.details.has(key)) this.ask(member.mention, LEFT_ONCE);
  }

  /** The role does not repeat, and the other tab has given it another argument. */
  private hasRival(given: Said, detail: Said): boolean {
    if (!this.base.soleArguments?.some((x) => detailKey(x) === detailKey(given))) return false;
    const inRole = (details: Iterable<Detail>, { event }: Said) =>
      [...details].filter((x) => x.kind === "argument" && x.event === event && hasRole(x, given));
    const seen = inRole(this.known, given).map(({ other }) => this.idOf(other));
    return inRole(this.details.values(), detail).some(
      ({ other }) => this.mentions.has(other) && !seen.includes(other),
    );
  }

  /** An event that this edit speaks of comes back, if the other tab has removed it. */
  private keepEvent(mention: string, event: string | undefined) {
    const detail: Detail = { kind: "event", mention, name: "", other: "", value: "", event };
    if (!event || this.details.has(detailKey(detail))) return;
    this.details.set(detailKey(detail), detail);
    this.ask(mention, EVENT_REMOVED_ONCE);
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

  /** The saved id of one of this tab's mentions. */
  private idOf(id: string): string | undefined {
    return this.ids.get(id) ?? this.heir(id)?.id;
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
