/** Writing the guideline. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure } from "../shell/Notice";

export function GuidelineSettings({ project }: { project: Schema["Project"] }) {
  const [guideline, setGuideline] = useState(project.guideline);
  const save = useMutation({
    mutationFn: () =>
      answer(
        client.PATCH("/api/v1/projects/{project_id}/", {
          ...inProject(project.id),
          body: { guideline },
        }),
      ),
    onSuccess: useRefresh(project.id),
    scope: { id: "guideline" }, // one after another
  });
  const isSaved = guideline.trim() === project.guideline;
  return (
    <section className="card stack" aria-label="Guideline">
      <div className="spread">
        <h2>Guideline</h2>
        <button disabled={isSaved} onClick={() => save.mutate()}>
          {isSaved && guideline ? "Saved" : "Save guideline"}
        </button>
      </div>
      <textarea
        aria-label="Text of the guideline"
        placeholder="What to mark and what to leave, with examples. In the editor, * shows it."
        rows={10}
        value={guideline}
        onChange={(event) => setGuideline(event.target.value)}
        onBlur={() => isSaved || save.mutate()}
      />
      <Failure error={save.error} />
    </section>
  );
}
