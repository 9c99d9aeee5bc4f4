/** An open document: commands go in, their edits go to the outbox, and others' edits come back. */
import type { Schema } from "../../api/client";
import { randomId } from "../../api/ids";
import type { Command } from "../commands";
import { focused, twinOf } from "../items";
import { Observable } from "../observable";
import { opened } from "../opening";
import type { State } from "../state";
import { Stopwatch } from "../stopwatch";
import { baseOf } from "./base";
import { fetchDocument, outbox } from "./delivery";
import { operationsBetween, withOrigins } from "./operations";

export interface News {
  /** As it was fetched last. */
  document: Schema["Document"];
  /** Whether work from elsewhere has been taken in, and whether it met edits from here. */
  elsewhere: "changed" | "merged" | null;
}

export class OpenDocument extends Observable<State> {
  readonly ids: { projectId: number; documentId: number; work: string };
  readonly news: Observable<News>;
  readonly stopwatch = new Stopwatch();
  private revision: number;
  private hasDiverged = false;

  constructor(projectId: number, document: Schema["Document"]) {
    super(opened(document, null));
    this.ids = { projectId, documentId: document.id, work: document.work };
    this.revision = document.revision;
    this.news = new Observable<News>({ document, elsewhere: null });
  }

  readonly run = (command: Command) => {
    this.stopwatch.tick();
    const before = this.state();
    const after = command(before);
    const changes = after.work === before.work ? [] : operationsBetween(before.work, after.work);
    const operations = withOrigins(changes, before);
    if (operations.length) {
      const made = { revision: this.revision++, operations, base: baseOf(before, operations) };
      const seconds = this.stopwatch.take();
      void outbox.add({ ...this.ids, id: randomId(), ...made, seconds }).then(({ asMade }) => {
        this.hasDiverged ||= !asMade;
        if (this.hasDiverged && made.revision + 1 === this.revision)
          this.refresh().catch(() => undefined);
      });
    }
    if (after !== before) this.set(after);
  };

  /** For a command that changes no work, and is none of the person's. */
  arrive(command: Command) {
    const after = command(this.state());
    if (after !== this.state()) this.set(after);
  }

  /** A label's new name takes no revision. */
  agreesWith({ revision, mentions, work }: Schema["Document"]) {
    const own = new Map(this.state().work.mentions.map(({ id, label }) => [id, label]));
    const areAlike =
      own.size === mentions.length && mentions.every(({ id, label }) => own.get(id) === label);
    return !this.hasDiverged && work === this.ids.work && revision === this.revision && areAlike;
  }

  /** Takes in work that was done elsewhere. The suggestions on the page stay as they are. */
  async refresh(): Promise<Schema["Document"]> {
    let document, revision;
    do {
      await outbox.emptied(this.ids.documentId);
      revision = this.revision;
      document = await fetchDocument(this.ids);
    } while (revision !== this.revision);
    let { elsewhere } = this.news.state();
    if (!this.agreesWith(document)) {
      if (!outbox.state().refusal) elsewhere = this.hasDiverged ? "merged" : "changed";
      const old = this.state();
      const { work, nextNumber } = opened(document, null);
      // The history goes: undoing it would undo the other tab's work too.
      const next = { ...old, work, nextNumber, trial: null, past: [], future: [] };
      const calm = { selected: [], linking: null };
      const item = focused(old);
      this.ids.work = document.work;
      this.revision = document.revision;
      this.hasDiverged = false;
      this.set({ ...next, ...calm, focus: (item && twinOf(next, item)?.key) ?? null });
    }
    this.news.set({ document, elsewhere });
    return document;
  }
}
