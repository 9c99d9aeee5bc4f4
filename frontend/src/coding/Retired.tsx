/** The codes in use that a new release has retired. Each is replaced only when someone says so. */
import { useQuery } from "@tanstack/react-query";
import { answer, client } from "../api/client";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";
import type { ListProps } from "./CodingPage";
import { Example } from "./Example";

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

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
          {data.length
            ? `This project uses ${count(data.length, "code")} that release ${release} of ${name} has retired or lacks.`
            : `Every code of ${name} in this project is active in release ${release}.`}
        </p>
      )}
      <ul className="places">
        {data?.map(({ code: old, mentions, example, replacements, retired_parts }) => {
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
                {retired_parts.length > 0 && (
                  <p className="small">
                    Retired in it: {retired_parts.map((x) => `${x.term} (${x.code})`).join(", ")}
                  </p>
                )}
                {replacements.map(({ code, term, association, outside_of, can_apply }) => (
                  <p key={code} className="small">
                    {capitalised(association || "replaced by")} {term}{" "}
                    <span className="quiet">
                      {code}
                      {outside_of.length > 0 && `, outside the branch of ${outside_of.join(", ")}`}
                    </span>{" "}
                    <button
                      className="plain"
                      disabled={isBusy || !can_apply}
                      onClick={() => onRecode({ replacing: old.code, code })}
                    >
                      Apply{can_apply && outside_of.length > 0 && " to the others"}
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
