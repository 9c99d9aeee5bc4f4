/** Edits on their way to the server: in order, and again until it has answered. */
import { Observable } from "../observable";
import type { Base } from "./merging";
import type { Operation } from "./operations";

export interface Edit {
  projectId: number;
  documentId: number;
  /** The server applies an id once, however often it arrives. */
  id: string;
  revision: number;
  operations: Operation[];
  base: Base;
}

export interface Receipt {
  /** False if the server's work now differs from what the edit left in the editor. */
  asMade: boolean;
  refusal?: string;
}

/** Where edits wait, so that they outlive the page. */
export interface Shelf {
  all(): Edit[];
  /** False if it could not. */
  keep(edit: Edit): boolean;
  drop(edit: Edit): void;
}

export interface OutboxState {
  waiting: number;
  /** Some of them would not survive a reload. */
  atRisk: boolean;
  trouble: "unreachable" | "logged out" | null;
  /** Why the server would not take an edit. */
  refusal: string | null;
}

const RETRY_MS = 2000;

export class Outbox extends Observable<OutboxState> {
  private readonly queue: { edit: Edit; isKept: boolean; done?: (r: Receipt) => void }[];
  private sending: Promise<void> | null = null;

  /** `deliver` rejects when it is worth trying again, with the HTTP `status` if there was one. */
  constructor(
    private readonly deliver: (edit: Edit) => Promise<Receipt>,
    private readonly shelf: Shelf,
  ) {
    super({ waiting: 0, atRisk: false, trouble: null, refusal: null });
    this.queue = shelf.all().map((edit) => ({ edit, isKept: true }));
    this.start();
  }

  add(edit: Edit): Promise<Receipt> {
    return new Promise((done) => {
      this.queue.push({ edit, isKept: this.shelf.keep(edit), done });
      this.start();
    });
  }

  /** Resolves when nothing waits. */
  async emptied() {
    while (this.sending) await this.sending;
  }

  readonly forgetRefusal = () => this.update({ refusal: null });

  private start() {
    this.update({});
    if (this.queue.length) this.sending ??= this.drain();
  }

  private async drain() {
    for (let first = this.queue[0]; first; first = this.queue[0]) {
      try {
        const receipt = await this.deliver(first.edit);
        this.shelf.drop(first.edit);
        this.queue.shift();
        this.update({ trouble: null, refusal: receipt.refusal ?? this.state().refusal });
        first.done?.(receipt);
      } catch (error) {
        const { status } = error as { status?: number };
        this.update({ trouble: status === 403 ? "logged out" : "unreachable" });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.sending = null;
  }

  private update(changes: Partial<OutboxState>) {
    const atRisk = this.queue.some(({ isKept }) => !isKept);
    this.set({ ...this.state(), ...changes, waiting: this.queue.length, atRisk });
  }
}
