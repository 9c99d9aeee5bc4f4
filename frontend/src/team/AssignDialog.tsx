/** Gives the documents that match the list's filters to some people. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, inProject, type Schema } from "../api/client";
import { useMembers, useRefresh } from "../api/queries";
import { Dialog } from "../shell/Dialog";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

interface Props {
  projectId: number;
  matching: Omit<Schema["AssignmentRequest"], "users" | "most">;
  total: number;
  onClose: () => void;
}

const MOST = 2000;
const EFFECTS = [
  ["assigned", "will be assigned."],
  ["reassigned", "will be taken from someone who has not begun."],
  ["second_reading", "will get a further reading."],
  ["taken_back", "will go back to the queue. Work that is begun, and a second reading, stay."],
  ["cancelled", "will be read only once. A finished reading becomes the reference."],
  ["unchanged", "will stay, being assigned so already."],
  ["in_progress", "will stay with a colleague who is at work."],
  ["disputed", "will stay with the reviewers."],
  ["read_already", "will stay, being finished by the same people."],
] as const;

export function AssignDialog({ projectId, matching, total, onClose }: Props) {
  const members = useMembers(projectId).data?.filter((x) => x.role && x.is_active) ?? [];
  const [users, setUsers] = useState<number[]>([]);
  const limit = Math.min(total, MOST);
  const [most, setMost] = useState(String(limit));
  const refresh = useRefresh(projectId);
  const [cancels, setCancels] = useState(false);
  const asked = { ...matching, users, most: Number(most), cancel_second_readings: cancels };
  const send = (preview: boolean) =>
    answer(
      client.POST("/api/v1/projects/{project_id}/assignments/", {
        ...inProject(projectId),
        body: { ...asked, preview },
      }),
    );
  const { data: effects, error } = useQuery({
    queryKey: ["assigning", projectId, asked],
    queryFn: () => send(true),
    enabled: Number.isInteger(asked.most) && asked.most > 0 && asked.most <= limit,
    gcTime: 0,
  });
  const assign = useMutation({
    mutationFn: () => send(false),
    onSuccess: () => refresh().then(onClose),
  });
  const changed = effects ? effects.documents - effects.unchanged : 0;
  return (
    <Dialog title="Assign documents" onClose={onClose}>
      <Form className="stack" onSend={assign.mutate}>
        <label className="check">
          The first
          <input
            type="number"
            required
            min={1}
            max={limit}
            value={most}
            onChange={({ target }) => setMost(target.value)}
          />
          of the {total.toLocaleString("en")}{" "}
          {matching.documents ? "that are ticked" : "in the list"}
        </label>
        <div className="stack tight">
          {members.map(({ id, username, assigned }) => (
            <label key={id} className="check">
              <input
                type="checkbox"
                checked={users.includes(id)}
                onChange={({ target }) =>
                  setUsers(target.checked ? [...users, id] : users.filter((x) => x !== id))
                }
              />
              {username}{" "}
              {assigned > 0 && (
                <span className="quiet small">has {assigned.toLocaleString("en")} waiting</span>
              )}
            </label>
          ))}
        </div>
        <p className="quiet small">
          Each of them gets every one, blind to the others. To share documents out, filter the list
          by “Unread” and “Not assigned”, and assign some to one person at a time. With nobody
          ticked, assignments are taken back.
        </p>
        {!users.length && (
          <label className="check small">
            <input type="checkbox" checked={cancels} onChange={() => setCancels(!cancels)} />
            Also cancel second readings that nobody is at work on
          </label>
        )}
        <ul className="small effects" aria-label="What will happen" aria-live="polite">
          {effects &&
            EFFECTS.filter(([name]) => effects[name] && (users.length || name !== "unchanged")).map(
              ([name, said]) => (
                <li key={name}>
                  <strong>{count(effects[name], "document")}</strong> {said}
                </li>
              ),
            )}
        </ul>
        <Failure error={error ?? assign.error} />
        <button className="primary" disabled={assign.isPending || !changed}>
          {users.length || !changed ? "Assign" : cancels ? "Change" : "Take back"}{" "}
          {count(changed, "document")}
        </button>
      </Form>
    </Dialog>
  );
}
