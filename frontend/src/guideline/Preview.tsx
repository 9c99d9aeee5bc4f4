/** A guideline that is being written, as the editor will show it. */
import { useQuery } from "@tanstack/react-query";
import { answer, client, inProject } from "../api/client";
import { Failure } from "../shell/Notice";
import { Rendered } from "./Rendered";

export function Preview({ projectId, text }: { projectId: number; text: string }) {
  const { data, error } = useQuery({
    queryKey: ["guideline preview", text],
    queryFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/guideline/preview/", {
          ...inProject(projectId),
          body: { text },
        }),
      ),
    gcTime: 0,
    staleTime: Infinity,
  });
  return (
    <section className="guideline-preview" aria-label="Preview of the guideline">
      <Failure error={error} />
      {data && <Rendered html={data.html} />}
    </section>
  );
}
