/** Learns which labels' branches the document's codes are outside of, so that relabelling needn't wait. */
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import type { OpenDocument } from "./saving/openDocument";
import type { State } from "./state";

const MOST = 1000;

export function useBranches(project: Schema["Project"], open: OpenDocument, state: State) {
  const branches = project.labels.flatMap(({ name, bindings }) =>
    bindings.filter((x) => x.branch).map((x) => `${name} ${x.id} ${x.branch}`),
  );
  const { details } = state.work;
  const names = useMemo(() => {
    const codes = [...details.values()].filter(({ kind }) => kind === "code");
    const suggested = state.suggestions.flatMap((x) => x.codes ?? []);
    return [...new Set([...codes, ...suggested].map(({ name }) => name))].slice(0, MOST).sort();
  }, [details, state.suggestions]);
  const { data } = useQuery({
    queryKey: ["outside", project.id, branches, names],
    queryFn: ({ signal }) =>
      answer(
        client.POST("/api/v1/projects/{project_id}/outside-branches/", {
          ...inProject(project.id),
          body: { names },
          signal,
        }),
      ),
    enabled: branches.length > 0 && names.length > 0 && project.labels.length > 1,
  });
  useEffect(() => {
    if (!data) return;
    const outside = new Map(data.map(({ name, labels }) => [name, labels]));
    open.arrive((now) => (outside.size || now.outside.size ? { ...now, outside } : now));
  }, [data, open]);
}
