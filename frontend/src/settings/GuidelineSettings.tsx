/** Writing the guideline. It saves when the field is left, in whichever way. */
import { useState } from "react";
import type { Schema } from "../api/client";
import { Preview } from "../guideline/Preview";
import { Versions } from "../guideline/Versions";
import { Notice } from "../shell/Notice";
import { useGuideline } from "./useGuideline";

export function GuidelineSettings({ project }: { project: Schema["Project"] }) {
  const { text, isSaved, hasConflict, error, type, save, overwrite, discard } =
    useGuideline(project);
  const [isPreviewing, setPreviewing] = useState(false);
  return (
    <section className="card stack" aria-label="Guideline">
      <div className="spread">
        <h2>Guideline</h2>
        <div className="wrap">
          <button aria-pressed={isPreviewing} onClick={() => setPreviewing(!isPreviewing)}>
            Preview
          </button>
          <button disabled={isSaved || hasConflict} onClick={save}>
            {isSaved && text ? "Saved" : "Save guideline"}
          </button>
        </div>
      </div>
      {isPreviewing && <Preview projectId={project.id} text={text} />}
      <textarea
        hidden={isPreviewing}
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
      <p className="quiet small">
        It is Markdown: # headings, - lists, **bold** and | tables |. Once a document has been
        accepted under a version, that version stays as it is, and your next change makes a new one.
      </p>
      <Versions project={project} />
    </section>
  );
}
