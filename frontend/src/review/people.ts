/** Everyone who can have work of their own: the members, and for a reviewer the loaded readers. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useMembers } from "../api/queries";
import { may } from "../projects/roles";

const READER = "reader:";

/** A person's `key` is an account's id, or a loaded reader's name with a prefix. */
export function usePeople(project: Schema["Project"]) {
  const members = useMembers(project.id).data ?? [];
  const { data: readers = [] } = useQuery({
    queryKey: [project.id, "loaded readers"],
    queryFn: () =>
      answer(client.GET("/api/v1/projects/{project_id}/loaded-readers/", inProject(project.id))),
    enabled: may(project, "reviewer"),
  });
  return [
    ...members.map((x) => ({ ...x, key: String(x.id), title: x.username })),
    ...readers.map((x) => ({ ...x, key: READER + x.name })),
  ];
}

export function readerIn(key: string): string | undefined {
  return key.startsWith(READER) ? key.slice(READER.length) : undefined;
}
