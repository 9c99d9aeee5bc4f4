/** Writing the guideline. It saves when the field is left, in whichever way. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { useOnLeaving } from "../shell/useOnLeaving";

// A browser sends a request that outlives its page only up to 64 kB.
const KEEPALIVE_BYTES = 60_000;

export function GuidelineSettings({ project }: { project: Schema["Project"] }) {
  const [guideline, setGuideline, forget] = useDraft("guideline", project.guideline);
  const refresh = useRefresh(project.id);
  const save = useMutation({
    mutationFn: (typed: string) =>
      answer(
        client.PATCH("/api/v1/projects/{project_id}/", {
          ...inProject(project.id),
          body: { guideline: typed },
          keepalive: new Blob([JSON.stringify(typed)]).size < KEEPALIVE_BYTES,
        }),
      ),
    onSuccess: (_, sent) => refresh().then(() => forget(sent)),
    scope: { id: "guideline" }, // one after another
  });
  const isSaved = guideline.trim() === project.guideline;
  const saveChanges = () => {
    if (!isSaved && !(save.isPending && save.variables === guideline)) save.mutate(guideline);
  };
  useOnLeaving(saveChanges);
  return (
    <section className="card stack" aria-label="Guideline">
      <div className="spread">
        <h2>Guideline</h2>
        <button disabled={isSaved} onClick={saveChanges}>
          {isSaved && guideline ? "Saved" : "Save guideline"}
        </button>
      </div>
      <textarea
        aria-label="Text of the guideline"
        placeholder="What to mark and what to leave, with examples. In the editor, * shows it."
        rows={10}
        value={guideline}
        onChange={(event) => setGuideline(event.target.value)}
        onBlur={saveChanges}
      />
      <Failure error={save.error} />
    </section>
  );
}
