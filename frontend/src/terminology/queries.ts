/** Asking the server about terminologies, and sending it new ones. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, type Schema } from "../api/client";
import { isActive } from "../api/queries";

export function useTerminologies() {
  return useQuery({
    queryKey: ["terminologies"],
    queryFn: () => answer(client.GET("/api/v1/terminologies/")),
    refetchInterval: ({ state: { data } }) => Boolean(data?.jobs.some(isActive)) && 1000,
  });
}

const MOST_BYTES = 2 ** 30; // the server closes the connection on more, with no answer to show
const MOST_PREVIEWED = 50 * 2 ** 20; // bytes, which are sent again for each change
const TYPING_MS = 300;

export interface FileChoice {
  files: File[];
  /** When they were chosen, which tells one choice from another. */
  picked: number;
  language: string;
  sources: string;
  encoding: string;
  /** Headings by role, where the person has chosen. */
  columns: Record<string, string>;
}

export const NO_FILES: FileChoice = {
  files: [],
  picked: 0,
  language: "",
  sources: "",
  encoding: "",
  columns: {},
};

export const NO_SERVER = {
  url: "",
  value_set: "",
  language: "",
  token_url: "",
  client_id: "",
  client_secret: "",
  scope: "",
};
export type ServerChoice = typeof NO_SERVER;

function sizeOf(files: File[]): number {
  return files.reduce((size, file) => size + file.size, 0);
}

function formOf({ files, language, sources, encoding, columns }: FileChoice, more: object = {}) {
  const form = new FormData();
  const fields = { language, encoding, columns: JSON.stringify(columns), ...more };
  for (const [key, value] of Object.entries(fields)) form.append(key, String(value));
  for (const source of sources.match(/[^\s,]+/g) ?? []) form.append("sources", source);
  for (const file of files) form.append("files", file);
  return form;
}

export function usePreview(choice: FileChoice) {
  const { files, ...options } = choice;
  return useQuery({
    queryKey: ["terminology preview", choice.picked, options],
    queryFn: async ({ signal }) => {
      await new Promise((resume) => setTimeout(resume, TYPING_MS));
      return answer(
        client.POST("/api/v1/terminologies/preview/", {
          body: { files: [] },
          bodySerializer: () => formOf(choice),
          signal,
        }),
      );
    },
    enabled: files.length > 0 && sizeOf(files) <= MOST_PREVIEWED,
    staleTime: Infinity,
    placeholderData: (last, query) => (query?.queryKey[1] === choice.picked ? last : undefined),
  });
}

export async function loadFiles(
  choice: FileChoice,
  named: Omit<Schema["TerminologyFilesRequest"], "files">,
) {
  if (sizeOf(choice.files) > MOST_BYTES)
    throw new Error("An upload is limited to 1,024 MB. Zip it, or use `suture terminology load`.");
  return answer(
    client.POST("/api/v1/terminologies/files/", {
      body: { ...named, files: [] },
      bodySerializer: () => formOf(choice, named),
    }),
  );
}

export function connectServer(body: Schema["ServerRequest"]) {
  return answer(client.POST("/api/v1/terminologies/servers/", { body }));
}
