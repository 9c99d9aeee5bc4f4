/** Finishing, skipping and reopening the document. */
import { Link } from "wouter";
import { redo, reopen } from "../commands";
import { suggestedIn } from "../items";
import type { Request } from "../keys";
import { lastLeft } from "../useLeaving";
import type { ViewProps } from "./props";

type Props = Pick<ViewProps, "state" | "run"> & {
  request: (wanted: Request) => void;
  canUndo: boolean;
};

export function DocumentActions({ state, run, request, canUndo }: Props) {
  const { status, skipReason } = state.work;
  if (status !== "open") {
    return (
      <div key="finished" className="stack tight actions">
        <p className="small breakable">
          <span className={`badge ${status}`}>{status}</span>{" "}
          {skipReason ? `“${skipReason}”` : "Reopen it to make changes."}
        </p>
        <div className="inline">
          <button onClick={() => run(reopen)}>Reopen</button>
          <button className="primary" onClick={() => request("finish")}>
            Next open document
          </button>
        </div>
      </div>
    );
  }
  const left = suggestedIn(state);
  const previous = lastLeft();
  return (
    <div key="open" className="stack tight actions">
      <button className="primary" onClick={() => request("finish")}>
        Accept document {left && <small>with {left}</small>}
      </button>
      {left && (
        <div className="inline small rest">
          <button title="Ctrl+Enter" onClick={() => request("finish without")}>
            Accept without suggestions
          </button>
          <button title="Shift+Delete" onClick={() => request("reject rest")}>
            Reject the rest
          </button>
        </div>
      )}
      <div className="inline small">
        {/* A disabled button would drop the focus, and one Enter too many would then accept. */}
        <button data-repeats aria-disabled={!canUndo} onClick={() => request("undo")}>
          Undo
        </button>
        <button data-repeats aria-disabled={!state.future.length} onClick={() => run(redo)}>
          Redo
        </button>
        <button onClick={() => request("find")}>Find</button>
        <button onClick={() => request("skip")}>Skip</button>
      </div>
      {previous && (
        <p className="small quiet previous">
          Just {previous.status}: <Link href={previous.href}>{previous.name}</Link>
        </p>
      )}
    </div>
  );
}
