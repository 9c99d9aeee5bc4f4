/** The documents that this tab has had open lately, with their history of edits. */
import type { Schema } from "../../api/client";
import { OpenDocument } from "./openDocument";

const KEPT = 10;
const recent = new Map<number, OpenDocument>();
let handedOver: OpenDocument | undefined;

export const recentDocument = (id: number) => recent.get(id);

export function openDocument(projectId: number, document: Schema["Document"]): OpenDocument {
  const known = recent.get(document.id);
  const isWorthKeeping = known?.agreesWith(document) && known.state().past.length > 0;
  const open = known && isWorthKeeping ? known : new OpenDocument(projectId, document);
  open.news.set({ document, elsewhere: null });
  recent.delete(document.id);
  recent.set(document.id, open);
  for (const id of [...recent.keys()].slice(0, -KEPT)) recent.delete(id);
  return open;
}

/** The page that is about to open shows this one at once, without asking the server first. */
export function handOver(open: OpenDocument | undefined) {
  handedOver = open;
}

export const handedOverAs = (id: number) =>
  handedOver?.ids.documentId === id ? handedOver : undefined;
