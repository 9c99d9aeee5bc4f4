/** The installation's terminologies: searching them, and for an administrator, adding them. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, ApiError, client, type Schema } from "../api/client";
import { isActive } from "../api/queries";
import { JobBar } from "../shell/JobProgress";
import { Failure, Notice } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { type Added, AddTerminology } from "./AddTerminology";
import { ConceptSearch } from "./ConceptSearch";
import { useTerminologies } from "./queries";
import { summary } from "./summary";

export function TerminologiesPage() {
  const { data, error, refetch } = useTerminologies();
  const [chosen, setChosen] = useState("");
  const [added, setAdded] = useState<Added | null>(null);
  const cancel = useMutation({
    mutationFn: (load_id: number) =>
      answer(
        client.POST("/api/v1/terminologies/loads/{load_id}/cancel/", {
          params: { path: { load_id } },
        }),
      ),
    onSettled: () => refetch(),
  });
  const remove = useMutation({
    mutationFn: async (terminology_id: number) => {
      const send = (force: boolean) =>
        answer(
          client.DELETE("/api/v1/terminologies/{terminology_id}/", {
            params: { path: { terminology_id }, query: { force } },
          }),
        );
      await send(false).catch((refusal: unknown) => {
        if (!(refusal instanceof ApiError && refusal.status === 409)) throw refusal;
        return confirm(`${refusal.message} Remove it all the same?`) && send(true);
      });
    },
    onSettled: () => refetch(),
  });
  if (!data) return error ? <Unavailable error={error} /> : <Page />;
  const shown = data.results.find(({ name }) => name === chosen) ?? data.results[0];
  const isDone =
    !added?.job || data.jobs.some(({ id, state }) => id === added.job && state === "succeeded");
  const loaded = isDone && data.results.find(({ name }) => name === added?.name);
  return (
    <Page trail={[{ title: "Terminologies" }]}>
      <main className="page">
        <h1>Terminologies</h1>
        <div className="columns">
          <section className="card stack" aria-label="Search">
            {shown ? (
              <>
                <div className="spread">
                  <div className="wrap">
                    {data.results.map(({ id, name }) => (
                      <button
                        key={id}
                        aria-pressed={id === shown.id}
                        onClick={() => setChosen(name)}
                      >
                        {name}
                      </button>
                    ))}
                  </div>
                  {data.may_change && (
                    <button
                      className="plain"
                      onClick={() => confirm(`Remove ${shown.name}?`) && remove.mutate(shown.id)}
                    >
                      Remove
                    </button>
                  )}
                </div>
                <p className="quiet small breakable">{summary(shown)}</p>
                {shown.notes && (
                  <details key={shown.id} className="quiet small breakable">
                    <summary>Notes on its load</summary>
                    <Notes of={shown} />
                  </details>
                )}
                <Failure error={remove.error} />
                <ConceptSearch key={`${shown.id} ${shown.loaded_at}`} terminology={shown} />
              </>
            ) : (
              <p className="quiet">
                There is none yet. Suture ships no terminology: an administrator adds your own
                licensed files.
              </p>
            )}
          </section>
          {data.may_change && (
            <AddTerminology
              existing={data.results}
              onAdded={async (sent) => {
                await refetch();
                setAdded(sent);
                setChosen(sent.name);
              }}
            >
              {loaded && (
                <Notice>
                  <p>
                    <strong>{loaded.name} is ready.</strong> {summary(loaded)}
                  </p>
                  <Notes of={loaded} />
                  Choose it for a label in a project’s Settings.
                </Notice>
              )}
              {data.jobs.map((job) =>
                isActive(job) ? (
                  <JobBar
                    key={job.id}
                    job={job}
                    title="Loading"
                    error={cancel.error}
                    onCancel={() => cancel.mutate(job.id)}
                  />
                ) : (
                  job.error &&
                  !loaded && (
                    <Notice key={job.id} tone="error">
                      The last load was refused, and changed nothing. {job.error}
                    </Notice>
                  )
                ),
              )}
            </AddTerminology>
          )}
        </div>
      </main>
    </Page>
  );
}

function Notes({ of: { notes } }: { of: Schema["Terminology"] }) {
  return (notes.match(/.+/g) ?? []).map((note) => <p key={note}>{note}</p>);
}
