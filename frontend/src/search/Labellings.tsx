/** What a person has labelled by finding, to undo it. */
import { useMe } from "../api/queries";
import { BulkReport } from "../bulk/BulkReport";
import { useBulkChanges } from "../bulk/changes";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

export function Labellings({ projectId }: { projectId: number }) {
  const { past, undo, error } = useBulkChanges(projectId, "labellings");
  const me = useMe().data;
  return (
    <section className="card stack" aria-label="Labelled lately">
      <h2>Labelled lately</h2>
      {past?.length === 0 && <p className="quiet small">What you label here can be undone here.</p>}
      {past?.map(({ id, user, phrase, label, mentions }) => (
        <div key={id} className="spread unbroken">
          <span className="breakable">
            “{phrase}” as {label}{" "}
            <span className="quiet small">
              {count(mentions, "mention")}
              {user !== me?.username && `, by ${user}`}
            </span>
          </span>
          <button disabled={undo.isPending} onClick={() => undo.mutate(id)}>
            Undo
          </button>
        </div>
      ))}
      {undo.isSuccess && <BulkReport projectId={projectId} kind="labellings" id={undo.variables} />}
      <Failure error={error ?? undo.error} />
    </section>
  );
}
