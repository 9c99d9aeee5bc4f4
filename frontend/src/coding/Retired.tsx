/** The codes in use that a new release has retired. Each is replaced only when someone says so. */
import { useQuery } from "@tanstack/react-query";
import { answer, client } from "../api/client";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";
import type { ListProps } from "./CodingPage";
import { Example } from "./Example";

export function Retired({ projectId, binding, isBusy, onAsk, onRecode }: ListProps) {
  const { name, release, url } = binding.terminology;
  const { data, error } = useQuery({
    queryKey: [projectId, "retired", binding.id],
    queryFn: () =>
      answer(
        client.GET("/api/v1/projects/{project_id}/bindings/{binding_id}/retired/", {
          params: { path: { project_id: projectId, binding_id: binding.id } },
        }),
      ),
  });
  if (url) return <p className="quiet">This needs the terminology’s files, not a server.</p>;
  return (
    <>
      <Failure error={error} />
      {data && (
        <p className="quiet">
          Release {release} of {name} has retired, or lacks,{" "}
          {data.length ? count(data.length, "code") : "no code"} that this project uses, under any
          label.
        </p>
      )}
      <ul className="places">
        {data?.map(({ code: old, mentions, example, replacements }) => {
          const title = `In place of ${old.term || old.code}`;
          return (
            <li key={old.code} className="spread unbroken">
              <div className="breakable">
                <strong>{old.term}</strong>{" "}
                <span className="quiet small">
                  {old.code}
                  {old.release && ` of release ${old.release}`},{" "}
                  <Example projectId={projectId} of={example}>
                    {count(mentions, "mention")}
                  </Example>
                </span>
                {replacements.map(({ code, term }) => (
                  <p key={code} className="small">
                    Replaced by {term} <span className="quiet">{code}</span>{" "}
                    <button
                      className="plain"
                      disabled={isBusy}
                      onClick={() => onRecode({ replacing: old.code, code })}
                    >
                      Apply
                    </button>
                  </p>
                ))}
                {!replacements.length && <p className="quiet small">No replacement is named.</p>}
              </div>
              <button
                disabled={isBusy}
                onClick={() => onAsk({ replacing: old.code, words: old.term || old.code, title })}
              >
                Choose…
              </button>
            </li>
          );
        })}
      </ul>
    </>
  );
}
