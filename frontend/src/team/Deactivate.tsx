/** Asks before an account is deactivated, and who takes over what it alone manages. */
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { count } from "../shell/wording";

interface Props {
  person: Schema["Person"];
  people: Schema["Person"][];
  onClose: () => void;
}

export function Deactivate({ person: { id, username, manages_alone }, people, onClose }: Props) {
  const [successor, setSuccessor] = useState("");
  const queries = useQueryClient();
  const deactivate = () =>
    answer(
      client.PATCH("/api/v1/people/{user_id}/", {
        params: { path: { user_id: id } },
        body: { is_active: false, successor: Number(successor) || undefined },
      }),
    ).finally(() => queries.invalidateQueries({ queryKey: ["people"] }));
  return (
    <Confirm
      title={`Deactivate ${username}?`}
      verb="Deactivate"
      isReady={!manages_alone || successor !== ""}
      act={deactivate}
      onClose={onClose}
    >
      <p>
        Their logins and tokens end, and their assignments and second readings go back to the queue.
        Their work stays, and a reviewer can hand on what they have begun.
      </p>
      {manages_alone > 0 && (
        <label>
          {username} is the only manager of {count(manages_alone, "project")}. Who takes over?
          <select value={successor} onChange={({ target }) => setSuccessor(target.value)}>
            <option value="">Choose someone</option>
            {people
              .filter((other) => other.is_active && other.id !== id)
              .map((other) => (
                <option key={other.id} value={other.id}>
                  {other.username}
                </option>
              ))}
          </select>
        </label>
      )}
    </Confirm>
  );
}
