/** What a project's mentions can be searched and counted by. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useTerminologies } from "../terminology/queries";

/** Relations, which have an id, and then the roles of events. */
export function linkTypesIn({ relations, events }: Schema["Project"]) {
  const roles = new Set(events.flatMap((event) => event.roles.map(({ name }) => name)));
  return [
    ...relations.filter((x) => !x.is_equivalence).map(({ id, name }) => ({ id, name })),
    ...[...roles].map((name) => ({ id: 0, name })),
  ];
}

export function useTerminologyNames(projectId: number) {
  return useQuery({
    queryKey: ["used terminologies", projectId], // it reads every code, so no edit refreshes it
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/terminologies/", inProject(projectId))),
    refetchOnWindowFocus: false,
  });
}

/** Those that are bound or used. Files may have brought codes of one that is not `loaded`. */
export function useUsedTerminologies(project: Schema["Project"]) {
  const known = useTerminologies().data?.results ?? [];
  const bound = project.labels.flatMap(({ bindings }) => bindings.map((x) => x.terminology));
  const names = [...bound, ...(useTerminologyNames(project.id).data ?? [])].map((x) => x.name);
  return [...new Set(names)].map((name) => ({
    name,
    loaded: [...bound, ...known].find((x) => x.name === name),
  }));
}
