/** The guideline's versions, as the server has them. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";

export function useVersions({ id, guideline_version }: Schema["Project"]) {
  return useQuery({
    queryKey: [id, "guideline versions", guideline_version],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/guideline/versions/", inProject(id))),
    enabled: guideline_version > 0,
    placeholderData: keepPreviousData, // or a version that is open would close as a save arrives
  });
}

/** With its changes since another version. */
export function useVersion(projectId: number, number: number, since: number) {
  return useQuery({
    queryKey: [projectId, "guideline", number, since],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/guideline/versions/{number}/", {
          params: { path: { project_id: projectId, number }, query: { since } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
}
