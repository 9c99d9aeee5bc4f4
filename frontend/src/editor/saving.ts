/** An open document: commands go in, and their edits go to the page's one outbox. */
import { answer, client, type Schema } from "../api/client";
import type { Command } from "./commands";
import { Observable } from "./observable";
import { operationsBetween } from "./operations";
import { Outbox } from "./outbox";
import { opened, type State } from "./state";

// It outlives the editor, so that leaving a document loses nothing.
export const outbox = new Outbox(({ projectId, documentId, ...body }) =>
  answer(
    client.POST("/api/v1/projects/{project_id}/documents/{document_id}/edits/", {
      params: { path: { project_id: projectId, document_id: documentId } },
      body,
      signal: AbortSignal.timeout(45_000),
    }),
  ),
);

const lastLabels = new Map<number, string | null>();

export class OpenDocument extends Observable<State> {
  private readonly ids: { projectId: number; documentId: number };
  private revision: number;

  constructor(project: Schema["Project"], document: Schema["Document"]) {
    super(opened(document, lastLabels.get(project.id) ?? project.labels[0]?.name ?? null));
    this.ids = { projectId: project.id, documentId: document.id };
    this.revision = document.revision;
  }

  readonly run = (command: Command) => {
    const before = this.state();
    const after = command(before);
    if (after.work !== before.work) {
      if (outbox.state().refusals.has(this.ids.documentId)) return;
      const operations = operationsBetween(before.work, after.work);
      if (operations.length) {
        outbox.add({ ...this.ids, id: randomId(), revision: this.revision++, operations });
      }
    }
    lastLabels.set(this.ids.projectId, after.label);
    this.set(after);
  };
}

/** `crypto.randomUUID` is missing on a page served over plain HTTP from another machine. */
function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
