/** Sending files to the server, and starting the job that previews or loads them. */
import { answer, client, inProject, type Schema } from "../api/client";
import type { Picked } from "./picking";

export interface Upload {
  project_id: number;
  upload_id: string;
}

/** What a preview's questions are given: its outcome, what was chosen, and a way to change that. */
export interface Choosing {
  summary: Schema["LoadSummary"];
  options: Schema["LoadRequest"];
  change: (changes: Schema["LoadRequest"]) => void;
}

export function withChoice(
  { columns = [] }: Schema["LoadRequest"],
  table: string,
  changes: Partial<Schema["ColumnChoiceRequest"]>,
): Schema["LoadRequest"] {
  const earlier = columns.find((choice) => choice.table === table);
  return { columns: [...columns.filter((x) => x !== earlier), { ...earlier, ...changes, table }] };
}

const FILES_A_REQUEST = 100; // Django's limit

export async function upload(
  projectId: number,
  picked: Picked[],
  onProgress?: (share: number) => void,
): Promise<Upload> {
  if (!picked.length) throw new Error("No file was found there.");
  const { id, limit } = await answer(
    client.POST("/api/v1/projects/{project_id}/uploads/", inProject(projectId)),
  );
  const path = { project_id: projectId, upload_id: id };
  try {
    if (picked.reduce((size, { file }) => size + file.size, 0) > limit) {
      const shown = (limit / 2 ** 20).toLocaleString("en");
      throw new Error(`An upload is limited to ${shown} MB. Drop fewer files, or zip them.`);
    }
    await addFiles(path, picked, onProgress);
  } catch (error) {
    await discard(path);
    throw error;
  }
  return path;
}

export async function addFiles(
  path: Upload,
  picked: Picked[],
  onProgress?: (share: number) => void,
) {
  for (let sent = 0; sent < picked.length; sent += FILES_A_REQUEST) {
    onProgress?.(sent / picked.length);
    const form = new FormData();
    for (const one of picked.slice(sent, sent + FILES_A_REQUEST)) {
      form.append("files", one.file);
      form.append("paths", one.path);
    }
    await answer(
      client.POST("/api/v1/projects/{project_id}/uploads/{upload_id}/files/", {
        params: { path },
        body: { files: [] },
        bodySerializer: () => form,
      }),
    );
  }
}

export function load(path: Upload, body: Schema["LoadRequest"]): Promise<Schema["Job"]> {
  return answer(
    client.POST("/api/v1/projects/{project_id}/uploads/{upload_id}/load/", {
      params: { path },
      body,
    }),
  );
}

/** If this fails, the server discards the files after a day. */
export async function discard(path: Upload): Promise<void> {
  await client
    .DELETE("/api/v1/projects/{project_id}/uploads/{upload_id}/", { params: { path } })
    .catch(() => undefined);
}
