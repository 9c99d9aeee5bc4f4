/** The system, the preset and the encoder that a project's next models are trained with. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { type System, SYSTEMS } from "./systems";

type Settings = Schema["ModelSettings"];

const PRESETS: [Settings["preset"], string][] = [
  ["", "Automatic: accurate with a graphics card, else fast"],
  ["fast", "Fast: suits a laptop"],
  ["accurate", "Accurate: slow without a graphics card"],
  ["paper", "As published by Dai et al., for research"],
];

export function ModelSettings({ projectId, saved }: { projectId: number; saved: Settings }) {
  const [shown, setDraft, forget] = useDraft("model settings", saved);
  const isChanged = JSON.stringify(shown) !== JSON.stringify(saved);
  const refresh = useRefresh(projectId);
  const save = useMutation({
    mutationFn: (body: Settings) =>
      answer(
        client.PUT("/api/v1/projects/{project_id}/learning/settings/", {
          ...inProject(projectId),
          body,
        }),
      ),
    onSuccess: (_, sent) => refresh().then(() => forget(sent)),
  });
  const chosen = [saved.system && SYSTEMS[saved.system][0], saved.preset, saved.encoder]
    .filter(Boolean)
    .join(", ");
  return (
    <details className="small">
      <summary>
        Training settings
        {chosen && <span className="quiet breakable">: {chosen}</span>}
      </summary>
      <Form className="stack" onSend={() => save.mutate(shown)}>
        <label>
          Method
          <select
            value={shown.system || "transition"}
            onChange={({ target }) => setDraft({ ...shown, system: target.value as System })}
          >
            {Object.entries(SYSTEMS).map(([system, [name, meaning]]) => (
              <option key={system} value={system}>
                {name}: {meaning}
              </option>
            ))}
          </select>
        </label>
        <label>
          Speed or accuracy
          <select
            value={shown.preset}
            onChange={({ target }) =>
              setDraft({ ...shown, preset: target.value as Settings["preset"] })
            }
          >
            {PRESETS.map(([preset, title]) => (
              <option key={preset} value={preset}>
                {title}
              </option>
            ))}
          </select>
        </label>
        <label>
          Language model to start from (encoder)
          <input
            value={shown.encoder}
            placeholder="The default, for English"
            spellCheck={false}
            aria-describedby="encoder-help"
            onChange={({ target }) => setDraft({ ...shown, encoder: target.value })}
          />
        </label>
        <p className="quiet" id="encoder-help">
          A Hugging Face name or the full path of a folder on the server. For other languages, try
          sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.
        </p>
        <Failure error={save.variables === shown ? save.error : null} />
        <div className="spread">
          <span className="quiet" role="status">
            {save.isSuccess && !isChanged && "Saved. The next training uses them."}
          </span>
          <button disabled={!isChanged || save.isPending}>Save</button>
        </div>
      </Form>
    </details>
  );
}
