/** The typed client of /api/v1/. `make schema` generates its types from the OpenAPI schema. */
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schema = components["schemas"];

export class ApiError extends Error {
  constructor(
    /** 0 when the server could not be reached. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Whether a 403 with this message is one that logging in again would not mend. */
export const isShutOut = (message: string) =>
  message.startsWith("This account has been deactivated");

export function csrfToken(): string {
  return /(?:^|; )suture_csrf=([^;]+)/.exec(document.cookie)?.[1] ?? "";
}

/** Stands for whoever was logged in when the page was opened. */
export const OWNER = document.getElementById("root")?.dataset.owner ?? "";

let touchedAt = Date.now();
for (const kind of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  addEventListener(kind, () => (touchedAt = Date.now()), { capture: true, passive: true });
}

export const client = createClient<paths>();
client.use({
  onRequest({ request }) {
    request.headers.set("X-CSRFToken", csrfToken());
    request.headers.set("Suture-Owner", OWNER);
    // So that the page's own asking for news doesn't keep a login alive.
    request.headers.set("Suture-Idle", String(Math.floor((Date.now() - touchedAt) / 1000)));
  },
});

/** A call's data, or an ApiError whose message can be shown. */
export async function answer<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new ApiError(0, "The server can’t be reached.");
  });
  if (response.ok) return data as T;
  const explained = typeof error === "object" ? messages(error).join(" ") : "";
  throw new ApiError(response.status, explained || `The server answered ${response.status}.`);
}

function messages(error: unknown): string[] {
  if (typeof error === "string") return [error];
  return error && typeof error === "object" ? Object.values(error).flatMap(messages) : [];
}

export function inProject(projectId: number) {
  return { params: { path: { project_id: projectId } } };
}

export function inDocument(projectId: number, documentId: number) {
  return { params: { path: { project_id: projectId, document_id: documentId } } };
}
