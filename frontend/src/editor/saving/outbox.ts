/**
 * Edits on their way to the server: in order, and again until it has answered.
 *
 * Every tab's queue also holds what the others have put on the shelf, since they may be closed
 * before they have sent it. So a tab is "Saved" only when nothing waits in the whole browser.
 */
import { Observable } from "../observable";
import type { Base } from "./base";
import type { Operation } from "./operations";

export interface Edit {
  projectId: number;
  documentId: number;
  /** Whose work it was made on. */
  work?: string;
  /** The server applies an id once, however often it arrives. */
  id: string;
  revision: number;
  operations: Operation[];
  base: Base;
  /** Spent on the document since its last edit. */
  seconds?: number;
}

export interface Receipt {
  /** False if the server's work now differs from what the edit left in the editor. */
  asMade: boolean;
  refusal?: string;
  /** The document had been accepted meanwhile, and the edit has reopened it. */
  reopened?: { name: string; href: string };
  /** The edit has replaced another tab's value of a field, and no mention could be flagged. */
  overwritten?: { name: string; href: string; text: string };
}

/** Where edits wait, so that they outlive the page. */
export interface Shelf {
  all(): Edit[];
  /** False if it could not. */
  keep(edit: Edit): boolean;
  drop(edit: Edit): void;
  /** Calls back when another tab may have changed it. */
  watch(onChange: () => void): void;
}

export interface OutboxState {
  waiting: number;
  /** Some of them would not survive a reload. */
  atRisk: boolean;
  trouble: "unreachable" | "failing" | "unavailable" | "logged out" | null;
  /** What the server gave as the cause of the trouble. */
  cause: string;
  /** Why the server would not take an edit. */
  refusal: string | null;
  reopened: Receipt["reopened"] | null;
  overwritten: Receipt["overwritten"] | null;
}

interface Waiting {
  edit: Edit;
  isKept: boolean;
  /** Only this page's own edits have someone who waits for them. */
  done?: (receipt: Receipt) => void;
  /** Until then it is left to the tab that made it. */
  notBefore?: number;
}

const NO_NEWS = { refusal: null, reopened: null, overwritten: null };
const RETRY_MS = 2000;
const HEAD_START_MS = 1000;
const TROUBLES: Record<number, OutboxState["trouble"]> = {
  403: "logged out",
  500: "failing",
  503: "unavailable",
};

const idsOf = (edits: Edit[]) => new Set(edits.map(({ id }) => id));

export class Outbox extends Observable<OutboxState> {
  private queue: Waiting[];
  private isSending = false;
  private readonly adopted = new Observable<Edit | null>(null);
  private wake?: () => void;

  /** `deliver` rejects when it is worth trying again, with the HTTP `status` if there was one. */
  constructor(
    private readonly deliver: (edit: Edit) => Promise<Receipt>,
    private readonly shelf: Shelf,
  ) {
    super({ waiting: 0, atRisk: false, trouble: null, cause: "", ...NO_NEWS });
    this.queue = shelf.all().map((edit) => ({ edit, isKept: true }));
    shelf.watch(() => this.followShelf());
    this.start();
  }

  add(edit: Edit): Promise<Receipt> {
    if (!this.queue.length) this.followShelf(); // word from another tab may still be on its way
    return new Promise((done) => {
      this.queue.push({ edit, isKept: this.shelf.keep(edit), done });
      this.start();
    });
  }

  /** Resolves when no edit of this document waits. Without one: none, unless the server fails at it. */
  async emptied(documentId?: number) {
    const isWaiting = () =>
      documentId === undefined
        ? this.queue.length > 0 && !["failing", "unavailable"].includes(this.state().trouble ?? "")
        : this.queue.some(({ edit }) => edit.documentId === documentId);
    while (isWaiting()) {
      await new Promise<void>((changed) => {
        const stop = this.subscribe(() => changed(stop()));
      });
    }
  }

  /** Calls back when this page has delivered another tab's edit of the document. */
  onAdopted(documentId: number, listener: () => void) {
    return this.adopted.subscribe(() => {
      if (this.adopted.state()?.documentId === documentId) listener();
    });
  }

  readonly dismiss = () => this.update(NO_NEWS);

  private followShelf() {
    const [kept, first] = [this.shelf.all(), this.queue[0]];
    const [stored, queued] = [idsOf(kept), idsOf(this.queue.map(({ edit }) => edit))];
    const notBefore = performance.now() + HEAD_START_MS;
    this.queue = [
      ...this.queue.filter(({ edit, done }) => done ?? stored.has(edit.id)),
      ...kept
        .filter(({ id }) => !queued.has(id))
        .map((edit) => ({ edit, isKept: true, notBefore })),
    ];
    if (this.queue[0] !== first) this.wake?.();
    this.start();
  }

  private start() {
    this.update({});
    if (!this.isSending) void this.drain();
  }

  private async drain() {
    this.isSending = true;
    for (let first = this.queue[0]; first; first = this.queue[0]) {
      const headStart = (first.notBefore ?? 0) - performance.now();
      if (headStart > 0) await this.pause(headStart);
      if (this.queue[0] !== first) continue;
      try {
        this.arrived(first, await this.deliver(first.edit));
      } catch (error) {
        const { status = 0, message } = error as Error & { status?: number };
        // One document that the server fails at must not hold up the others.
        const isOfIt = ({ edit }: Waiting) => Number(edit.documentId === first?.edit.documentId);
        if (status === 500) this.queue.sort((a, b) => isOfIt(a) - isOfIt(b));
        this.update({ trouble: TROUBLES[status] ?? "unreachable", cause: message });
        await this.pause(RETRY_MS);
      }
    }
    this.isSending = false;
  }

  private arrived(waiting: Waiting, receipt: Receipt) {
    this.shelf.drop(waiting.edit);
    this.queue = this.queue.filter(({ edit }) => edit.id !== waiting.edit.id);
    const { refusal = this.state().refusal, reopened = this.state().reopened } = receipt;
    const { overwritten = this.state().overwritten } = receipt;
    this.update({ trouble: null, refusal, reopened, overwritten });
    if (waiting.done) waiting.done(receipt);
    else this.adopted.set(waiting.edit);
  }

  /** It ends early if another tab delivers the edit that is first in the queue. */
  private pause(ms: number) {
    return new Promise<void>((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, ms);
    });
  }

  private update(changes: Partial<OutboxState>) {
    const atRisk = this.queue.some(({ isKept }) => !isKept);
    const next = { ...this.state(), ...changes, waiting: this.queue.length, atRisk };
    this.set(next.waiting ? next : { ...next, trouble: null });
  }
}
