/** How the next document is chosen, and how much of the holdout is annotated blind. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";

type Settings = Schema["QueueSettings"];

const PATH = "/api/v1/projects/{project_id}/learning/queue/";
const STRATEGIES: Record<Settings["strategy"], [name: string, meaning: string]> = {
  varied: [
    "Teaches the model most",
    "Documents that are rich in words which the model is unsure of, and which are common but seldom annotated yet.",
  ],
  uncertain: ["Most uncertain", "Where the model is most unsure in all. These tend to be long."],
  random: ["Random order", "Accepted documents stay a fair sample of the whole collection."],
  load_order: ["Order of loading", "One after another, near-duplicates too."],
};

export function QueueCard({ projectId }: { projectId: number }) {
  const { data, error } = useQuery({
    queryKey: [projectId, "queue"],
    queryFn: () => answer(client.GET(PATH, inProject(projectId))),
  });
  return data ? <Fields projectId={projectId} saved={data} /> : <Failure error={error} />;
}

function Fields({ projectId, saved }: { projectId: number; saved: Settings }) {
  const [strategy, setStrategy] = useDraft("strategy", saved.strategy);
  const [blind, setBlind] = useDraft("blind", String(saved.blind_percent));
  const body = { strategy, blind_percent: Number(blind) };
  const save = useMutation({
    mutationFn: () => answer(client.PUT(PATH, { ...inProject(projectId), body })),
    onSuccess: useRefresh(projectId),
  });
  const isSaved = strategy === saved.strategy && body.blind_percent === saved.blind_percent;
  return (
    <Form className="card stack" aria-label="What comes next" onSend={() => save.mutate()}>
      <h2>What comes next</h2>
      <div className="fields">
        <label>
          Next document
          <select
            value={strategy}
            onChange={({ target }) => setStrategy(target.value as Settings["strategy"])}
          >
            {Object.entries(STRATEGIES).map(([value, [name]]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Test documents shown without suggestions, in %
          <input
            type="number"
            required
            min={0}
            max={100}
            value={blind}
            onChange={({ target }) => setBlind(target.value)}
          />
        </label>
      </div>
      <p className="quiet small">
        About one document in seven is set aside to test the model. Annotating some of them unaided
        shows whether people accept wrong suggestions.
      </p>
      <Failure error={save.error} />
      <div className="spread unbroken">
        <p className="quiet small">{STRATEGIES[strategy][1]}</p>
        <button disabled={isSaved || save.isPending}>Save</button>
      </div>
    </Form>
  );
}
