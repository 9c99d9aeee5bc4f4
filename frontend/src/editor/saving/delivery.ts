/** The page's one outbox, and how it gets an edit accepted. It outlives the editor. */
import { answer, ApiError, client, OWNER } from "../../api/client";
import { opened } from "../opening";
import { rebased } from "./merging";
import type { Operation } from "./operations";
import { type Edit, Outbox, type Receipt } from "./outbox";
import { browserShelf } from "./outboxStorage";
import { inTodaysNames, type Names } from "./todaysNames";

type Ids = Pick<Edit, "projectId" | "documentId" | "work">;

const TIMEOUT_MS = 45_000;

const request = ({ projectId, documentId }: Ids) => ({
  params: { path: { project_id: projectId, document_id: documentId } },
  signal: AbortSignal.timeout(TIMEOUT_MS),
});

export const fetchDocument = (ids: Ids, ahead?: true) => {
  const { params, signal } = request(ids);
  const asked = { params: { ...params, query: { work: ids.work, ahead } }, signal };
  return answer(client.GET("/api/v1/projects/{project_id}/documents/{document_id}/", asked));
};

const fetchNames = ({ projectId }: Ids, body: Names) => {
  const params = { path: { project_id: projectId } };
  const asked = { params, body, signal: AbortSignal.timeout(TIMEOUT_MS) };
  return answer(client.POST("/api/v1/projects/{project_id}/todays-names/", asked));
};

const PAINT_MS = 40;
const madeInBoth = new Map<number, Set<string>>();

const failedWith = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.status);

const reopens = (operations: Operation[]) =>
  operations.some((x) => x.kind === "set_status" && x.status === "open");

/**
 * Each edit takes one revision, even if nothing is left of it. So after one merge, a tab's later
 * edits are all behind the server, and none can pass for fresh by chance.
 */
async function post(edit: Edit, operations: Operation[]): Promise<Receipt> {
  const { id, work, seconds } = edit;
  let body = { id, work, revision: edit.revision, operations, seconds, keeps_codes: true };
  let reopened: Receipt["reopened"];
  let overwritten: Receipt["overwritten"];
  for (;;) {
    try {
      const path = "/api/v1/projects/{project_id}/documents/{document_id}/edits/";
      const { revision } = await answer(client.POST(path, { ...request(edit), body }));
      return { asMade: revision === edit.revision + 1, reopened, overwritten };
    } catch (error) {
      if (!failedWith(error, 409)) throw error;
    }
    const saved = await fetchDocument(edit);
    // After the document: if the scheme changes in between, that revision is refused in turn.
    const todays = await inTodaysNames({ operations, base: edit.base }, (x) => fetchNames(edit, x));
    const shared = madeInBoth.get(edit.documentId) ?? new Set();
    madeInBoth.set(edit.documentId, shared);
    const href = `/projects/${edit.projectId}/documents/${edit.documentId}`;
    overwritten = undefined;
    const merged = rebased(todays.operations, todays.base, opened(saved, null), shared, (text) => {
      overwritten = { name: saved.name, href, text };
    });
    body = { ...body, revision: saved.revision, operations: merged };
    reopened = reopens(merged) && !reopens(operations) ? { name: saved.name, href } : undefined;
  }
}

async function deliver(edit: Edit): Promise<Receipt> {
  // The edit is painted first: the server often shares this machine's few cores.
  await new Promise((done) => setTimeout(done, PAINT_MS));
  try {
    return await post(edit, edit.operations);
  } catch (error) {
    if (!failedWith(error, 400, 404, 413)) throw error;
    const rest = withoutCheckedDetails(edit.operations);
    if (rest.length && rest.length < edit.operations.length && (await isTaken(edit, rest))) {
      const kept = "The rest of it was saved, without attributes, links, codes or accepting.";
      return { asMade: false, refusal: `${error.message} ${kept}` };
    }
    await isTaken(edit, []);
    return { asMade: false, refusal: error.message };
  }
}

async function isTaken(edit: Edit, operations: Operation[]): Promise<boolean> {
  try {
    await post(edit, operations);
    return true;
  } catch (error) {
    if (!failedWith(error, 400, 404, 413)) throw error;
    return false;
  }
}

/** The project's scheme or a terminology may have changed since the edit was made. */
function withoutCheckedDetails(operations: Operation[]): Operation[] {
  const isChecked = (x: Operation) =>
    x.kind === "set_detail" &&
    x.detail.value !== null &&
    !["note", "question"].includes(x.detail.kind);
  const accepts = (x: Operation) => x.kind === "set_status" && x.status === "accepted";
  return operations.some(isChecked)
    ? operations.filter((x) => !isChecked(x) && !accepts(x))
    : operations;
}

export const outbox = new Outbox(deliver, browserShelf(OWNER));
