/** When training starts by itself. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { moment } from "../shell/wording";
import { useDraft } from "../shell/useDraft";
import { cronOf, DAYS, picked } from "./schedules";

const PATH = "/api/v1/projects/{project_id}/learning/triggers/";

export function TriggersCard({ projectId }: { projectId: number }) {
  const { data, error } = useQuery({
    queryKey: [projectId, "triggers"],
    queryFn: () => answer(client.GET(PATH, inProject(projectId))),
  });
  return data ? <Fields projectId={projectId} saved={data} /> : <Failure error={error} />;
}

function Fields({ projectId, saved }: { projectId: number; saved: Schema["Triggers"] }) {
  const [after, setAfter] = useDraft("after", String(saved.after_documents || ""));
  const [cron, setCron] = useDraft("cron", saved.cron);
  const [isTyped, setTyped] = useState(Boolean(cron) && !picked(cron));
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [zone, setZone] = useDraft("zone", saved.cron ? saved.time_zone : ownZone);
  const { days = "", time = "02:00" } = picked(cron) ?? {};
  const body = { after_documents: Number(after), cron, time_zone: cron ? zone : saved.time_zone };
  const save = useMutation({
    mutationFn: () => answer(client.PUT(PATH, { ...inProject(projectId), body })),
    onSuccess: useRefresh(projectId),
  });
  const isSaved = Object.entries(body).every(([key, x]) => saved[key as keyof typeof body] === x);
  return (
    <Form
      className="card stack"
      aria-label="Automatic training"
      onChange={() => save.reset()}
      onSend={() => save.mutate()}
    >
      <h2>Automatic training</h2>
      <label>
        After this many newly accepted documents
        <input
          type="number"
          min={0}
          placeholder="Never"
          value={after}
          onChange={(e) => setAfter(e.target.value)}
        />
      </label>
      <p className="quiet small">0 is never. The first model waits for ten at most.</p>
      <div className="fields">
        <label>
          On a schedule
          <select
            value={isTyped ? "typed" : days}
            onChange={({ target: { value } }) => {
              setTyped(value === "typed");
              if (value !== "typed") setCron(value && cronOf(value, time));
            }}
          >
            <option value="">Never</option>
            {Object.entries(DAYS).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
            <option value="typed">By a cron expression</option>
          </select>
        </label>
        {isTyped && (
          <label>
            Cron expression
            <input
              required
              placeholder="30 2 1 * *"
              value={cron}
              onChange={(e) => setCron(e.target.value)}
            />
          </label>
        )}
        {!isTyped && cron && (
          <label>
            At
            <input
              type="time"
              required
              value={time}
              onChange={({ target: { value } }) => value && setCron(cronOf(days, value))}
            />
          </label>
        )}
        {(isTyped || cron) && (
          <label>
            Time zone
            <select value={zone} onChange={(event) => setZone(event.target.value)}>
              {[...new Set([zone, "UTC", ...Intl.supportedValuesOf("timeZone")])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <Failure error={save.error} />
      <div className="spread unbroken">
        <p className="quiet small" role="status">
          {isSaved && saved.next_run_at && `Next run: ${moment(saved.next_run_at)}. `}A run with
          nothing new is skipped.
        </p>
        <button disabled={isSaved || save.isPending}>Save</button>
      </div>
    </Form>
  );
}
