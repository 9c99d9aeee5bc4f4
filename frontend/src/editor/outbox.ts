/** Edits on their way to the server: in order, and again until it has answered. */
import { Observable } from "./observable";
import type { Operation } from "./operations";

export interface Edit {
  projectId: number;
  documentId: number;
  /** The server applies an id once, however often it arrives. */
  id: string;
  revision: number;
  operations: Operation[];
}

export interface OutboxState {
  waiting: number;
  trouble: "unreachable" | "logged out" | null;
  /** By document, why the server will never take its last edits. */
  refusals: ReadonlyMap<number, string>;
}

const REFUSED = [400, 404, 409, 413];
const RETRY_MS = 2000;

export class Outbox extends Observable<OutboxState> {
  private queue: Edit[] = [];
  private sending: Promise<void> | null = null;

  /** `send` rejects with an error that has the HTTP `status`, if there was an answer. */
  constructor(private readonly send: (edit: Edit) => Promise<unknown>) {
    super({ waiting: 0, trouble: null, refusals: new Map() });
  }

  add(edit: Edit) {
    this.queue.push(edit);
    this.update({});
    this.sending ??= this.drain();
  }

  /** Resolves when nothing waits. */
  async emptied() {
    await this.sending;
  }

  forgetRefusal(documentId: number) {
    const refusals = new Map(this.state().refusals);
    if (refusals.delete(documentId)) this.update({ refusals });
  }

  private async drain() {
    for (let edit = this.queue[0]; edit; edit = this.queue[0]) {
      try {
        await this.send(edit);
        this.queue.shift();
        this.update({ trouble: null });
      } catch (error) {
        await this.failed(edit, error as Error & { status?: number });
      }
    }
    this.sending = null;
  }

  private async failed({ documentId }: Edit, { status = 0, message }: Error & { status?: number }) {
    if (REFUSED.includes(status)) {
      // Its later edits were made on this one.
      this.queue = this.queue.filter((edit) => edit.documentId !== documentId);
      this.update({
        trouble: null,
        refusals: new Map(this.state().refusals).set(documentId, message),
      });
    } else {
      this.update({ trouble: status === 403 ? "logged out" : "unreachable" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  private update(changes: Partial<OutboxState>) {
    this.set({ ...this.state(), ...changes, waiting: this.queue.length });
  }
}
