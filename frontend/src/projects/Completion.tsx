/** How much of a project is done. */
import type { Schema } from "../api/client";
import { count } from "../shell/wording";

export function Completion({ counts }: { counts: Schema["StatusCounts"] }) {
  const total = counts.open + counts.accepted + counts.skipped;
  if (!total) return <p className="quiet small">No documents yet</p>;
  return (
    <div className="stack tight">
      <progress aria-label="Documents accepted" max={total} value={counts.accepted} />
      <p className="quiet small">
        {counts.accepted.toLocaleString("en")} of {count(total, "document")} accepted
        {counts.skipped > 0 && `, ${counts.skipped.toLocaleString("en")} skipped`}
      </p>
    </div>
  );
}
