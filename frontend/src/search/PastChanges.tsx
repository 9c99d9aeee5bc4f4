/** What a person has labelled or changed by finding, to undo it. */
import { useState } from "react";
import { useMe } from "../api/queries";
import { BulkReport } from "../bulk/BulkReport";
import { useBulkChanges } from "../bulk/changes";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

const KINDS = ["labellings", "changes"] as const;

export function PastChanges({ projectId }: { projectId: number }) {
  const of = {
    labellings: useBulkChanges(projectId, "labellings"),
    changes: useBulkChanges(projectId, "changes"),
  };
  const [undone, setUndone] = useState<(typeof KINDS)[number]>("changes");
  const { undo } = of[undone];
  const past = KINDS.flatMap((kind) => of[kind].past?.map((x) => ({ ...x, kind })) ?? []);
  past.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  const me = useMe().data;
  return (
    <section className="card stack" aria-label="Changed lately">
      <h2>Changed lately</h2>
      {!past.length && <p className="quiet small">What you change here can be undone here.</p>}
      {past.map(({ id, kind, user, phrase, label, term, mentions }) => (
        <div key={id} className="spread unbroken">
          <span className="breakable">
            {kind === "changes" ? term : `“${phrase}” as ${label}`}{" "}
            <span className="quiet small">
              {count(mentions, "mention")}
              {user !== me?.username && `, by ${user}`}
            </span>
          </span>
          <button
            disabled={undo.isPending}
            onClick={() => {
              setUndone(kind);
              of[kind].undo.mutate(id);
            }}
          >
            Undo
          </button>
        </div>
      ))}
      {undo.isSuccess && <BulkReport projectId={projectId} kind={undone} id={undo.variables} />}
      <Failure error={of.labellings.error ?? of.changes.error ?? undo.error} />
    </section>
  );
}
