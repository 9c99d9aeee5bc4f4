/** Writing the guideline. It saves when the field is left, in whichever way. */
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { useGuideline } from "./useGuideline";

export function GuidelineSettings({ project }: { project: Schema["Project"] }) {
  const { text, isSaved, hasConflict, error, type, save, overwrite, discard } =
    useGuideline(project);
  return (
    <section className="card stack" aria-label="Guideline">
      <div className="spread">
        <h2>Guideline</h2>
        <button disabled={isSaved || hasConflict} onClick={save}>
          {isSaved && text ? "Saved" : "Save guideline"}
        </button>
      </div>
      <textarea
        aria-label="Text of the guideline"
        placeholder="What to mark and what to leave, with examples. In the editor, * shows it."
        rows={10}
        value={text}
        onChange={(event) => type(event.target.value)}
        onBlur={save}
      />
      {error && !hasConflict && (
        <Notice tone="error">
          {error.message} Your text is not saved yet, and waits in this browser.
        </Notice>
      )}
      {hasConflict && (
        <>
          <Notice tone="warning">
            Your text above is not saved, because the guideline was changed elsewhere. It now reads
            as below. Choose one, or copy what you need into yours first.
          </Notice>
          <textarea aria-label="The saved guideline" rows={6} readOnly value={project.guideline} />
          <div className="wrap">
            <button onClick={overwrite}>Replace it with my text</button>
            <button onClick={discard}>Keep it, and discard my text</button>
          </div>
        </>
      )}
    </section>
  );
}
