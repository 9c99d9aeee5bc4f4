/** What several pages read. Every key starts with the project's id, so they refresh together. */
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback } from "react";
import { answer, client, inProject, type Schema } from "./client";

type Job = Schema["Job"];

export function isActive(
  job: Job | null | undefined,
): job is Job & { state: "queued" | "running" } {
  return job?.state === "queued" || job?.state === "running";
}

export function useProject(projectId: number) {
  return useQuery({
    queryKey: [projectId, "project"],
    queryFn: () => answer(client.GET("/api/v1/projects/{project_id}/", inProject(projectId))),
  });
}

export function useMe() {
  return useQuery({
    queryKey: ["me"],
    queryFn: () => answer(client.GET("/api/v1/me/")),
    staleTime: 20_000,
    refetchInterval: ({ state }) => !!state.data?.idle_minutes && 30_000,
    refetchIntervalInBackground: true,
  });
}

export function useMembers(projectId: number) {
  return useQuery({
    queryKey: [projectId, "members"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/members/", inProject(projectId))),
  });
}

export function useMetadata(projectId: number) {
  return useQuery({
    queryKey: [projectId, "metadata"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/metadata/", inProject(projectId))),
  });
}

export function useLearning(projectId: number) {
  return useQuery({
    queryKey: [projectId, "learning"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/learning/", inProject(projectId))),
    refetchInterval: ({ state: { data } }) =>
      [
        data?.training,
        data?.preannotation,
        data?.import_model,
        data?.second_look,
        data?.index_terms,
      ].some(isActive)
        ? 1000
        : 5000,
  });
}

export function useRefresh(projectId: number) {
  const queries = useQueryClient();
  return useCallback(
    () => queries.invalidateQueries({ queryKey: [projectId] }),
    [queries, projectId],
  );
}

/** The id of the next open document. */
export async function nextDocument(projectId: number, after = 0): Promise<number | null> {
  const { document } = await answer(
    client.GET("/api/v1/projects/{project_id}/next/", {
      params: { path: { project_id: projectId }, query: { after } },
    }),
  );
  return document;
}
