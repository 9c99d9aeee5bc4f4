/** Finishing, skipping and reopening the document. */
import { Link } from "wouter";
import { count } from "../../shell/wording";
import { acceptDocument, redo, reopen, skipDocument, undo } from "../commands";
import type { Run, ViewProps } from "./props";

/** The document that was finished last. It travels in the history entry of the next. */
export interface Left {
  name: string;
  status: string;
  href: string;
}

type Props = Pick<ViewProps, "state" | "items" | "run"> & { leave: Run };

export function DocumentActions({ state, items, run, leave }: Props) {
  const { status, mentions } = state.work;
  if (status !== "open") {
    return (
      <div className="stack tight actions">
        <p className="small">
          <span className={`badge ${status}`}>{status}</span> Reopen it to make changes.
        </p>
        <div className="inline">
          <button onClick={() => run(reopen)}>Reopen</button>
          <button className="primary" onClick={() => leave((same) => same)}>
            Next open document
          </button>
        </div>
      </div>
    );
  }
  const left = items.length - mentions.length;
  const previous = history.state as Left | null;
  return (
    <div className="stack tight actions">
      <button className="primary" onClick={() => leave(acceptDocument)}>
        Accept document{left > 0 && <small> with {count(left, "suggestion")}</small>}
      </button>
      <div className="inline small">
        <button disabled={!state.past.length} onClick={() => run(undo)}>
          Undo
        </button>
        <button disabled={!state.future.length} onClick={() => run(redo)}>
          Redo
        </button>
        <button onClick={() => leave(skipDocument)}>Skip</button>
      </div>
      {previous && (
        <p className="small quiet previous">
          Just {previous.status}: <Link href={previous.href}>{previous.name}</Link>
        </p>
      )}
    </div>
  );
}
