/** The terminologies that each label is coded to. */
import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { TermIndexing } from "../learning/TermIndexing";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";
import { BranchChoice } from "../terminology/BranchChoice";
import { useTerminologies } from "../terminology/queries";

type Wanted = Schema["WantedBindingRequest"];

export function CodingSettings({ project }: { project: Schema["Project"] }) {
  const terminologies = useTerminologies().data?.results;
  return (
    <section className="card stack" aria-label="Terminologies">
      <h2>Terminologies</h2>
      <TermIndexing project={project} />
      {terminologies?.length === 0 && (
        <p className="quiet">
          To code mentions, <Link href="/terminologies">add a terminology</Link> first.
        </p>
      )}
      {!!terminologies?.length && (
        <ul className="places">
          {project.labels.map((label) => (
            <OfLabel key={label.id} projectId={project.id} {...{ label, terminologies }} />
          ))}
        </ul>
      )}
    </section>
  );
}

interface Props {
  projectId: number;
  label: Schema["Label"];
  terminologies: Schema["Terminology"][];
}

function OfLabel({ projectId, label, terminologies }: Props) {
  const save = useMutation({
    mutationFn: (bindings: Wanted[]) =>
      answer(
        client.PUT("/api/v1/projects/{project_id}/labels/{label_id}/bindings/", {
          params: { path: { project_id: projectId, label_id: label.id } },
          body: { bindings },
          keepalive: true,
        }),
      ),
    onSettled: useRefresh(projectId),
    scope: { id: `bindings ${label.id}` },
  });
  const saved = label.bindings.map((x) => ({ ...x, terminology: x.terminology.id }));
  const wanted: Wanted[] = save.isPending ? save.variables : saved;
  return (
    <li className="stack tight" aria-label={`${label.name} is coded to`}>
      <div>
        <LabelChip name={label.name} colour={label.colour} />
      </div>
      {terminologies.map((terminology) => {
        const { id, name, url } = terminology;
        const own = wanted.find((x) => x.terminology === id);
        const set = (changes: Partial<Wanted>) =>
          save.mutate(wanted.map((x) => (x === own ? { ...x, ...changes } : x)));
        const fresh = { terminology: id, branch: "", finds_mentions: !url };
        return (
          <div key={id} className="binding small">
            <label className="check breakable">
              <input
                type="checkbox"
                checked={Boolean(own)}
                onChange={() =>
                  save.mutate(own ? wanted.filter((x) => x !== own) : [...wanted, fresh])
                }
              />
              {name}
            </label>
            {own && (
              <BranchChoice
                terminology={terminology}
                branch={own.branch ?? ""}
                onChange={(branch) => set({ branch })}
              />
            )}
            {own && !url && (
              <label className="check">
                <input
                  type="checkbox"
                  checked={own.finds_mentions}
                  onChange={({ target }) => set({ finds_mentions: target.checked })}
                />
                Suggest its terms
              </label>
            )}
          </div>
        );
      })}
      <Failure error={save.error} />
    </li>
  );
}
