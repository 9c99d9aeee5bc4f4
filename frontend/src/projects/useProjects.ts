/** The projects that you belong to. */
import { useQuery } from "@tanstack/react-query";
import { answer, client } from "../api/client";

export function useProjects() {
  return useQuery({
    queryKey: ["projects"],
    queryFn: () => answer(client.GET("/api/v1/projects/")),
  });
}
