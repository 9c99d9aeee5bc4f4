/** A project's members and their roles. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { useMe, useMembers, useRefresh } from "../api/queries";
import { type Role, RoleChoice, ROLES } from "../projects/roles";
import { Confirm } from "../shell/Confirm";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { count } from "../shell/wording";

const PATH = "/api/v1/projects/{project_id}/members/";

export function Members({ projectId }: { projectId: number }) {
  const { data, error } = useMembers(projectId);
  const [name, setName] = useState("");
  const [newRole, setNewRole] = useState<Role>("annotator");
  const [leaving, setLeaving] = useState<Schema["Colleague"] | null>(null);
  const [steppingDown, setSteppingDown] = useState<Schema["MemberRoleRequest"] | null>(null);
  const me = useMe().data;
  const refresh = useRefresh(projectId);
  const give = useMutation({
    mutationFn: (body: Schema["MemberRoleRequest"]) =>
      answer(client.POST(PATH, { ...inProject(projectId), body })),
    onSettled: refresh,
  });
  const remove = (id: number) =>
    answer(
      client.DELETE(`${PATH}{user_id}/`, {
        params: { path: { project_id: projectId, user_id: id } },
      }),
    ).then(refresh);
  return (
    <section className="card stack" aria-label="Members">
      <h2>Members</h2>
      <ul className="places">
        {data?.map((member) => (
          <li key={member.id} className="spread" aria-label={member.username}>
            <div>
              <strong>{member.username}</strong>{" "}
              {!member.is_active && <span className="badge">deactivated</span>}
              <p className="quiet small">
                {count(member.accepted, "document")} accepted
                {member.unfinished > 0 && `, ${member.unfinished.toLocaleString("en")} unfinished`}
                {member.assigned > 0 && `, ${member.assigned.toLocaleString("en")} assigned`}
                {member.unfinished > 0 && !(member.role && member.is_active) && (
                  <>
                    . <Link href={`/projects/${projectId}?status=abandoned`}>Hand them on</Link>
                  </>
                )}
              </p>
            </div>
            {member.role ? (
              <div className="wrap small">
                <RoleChoice
                  label={`Role of ${member.username}`}
                  chosen={member.role}
                  onRole={(role) =>
                    (member.id === me?.id ? setSteppingDown : give.mutate)({
                      username: member.username,
                      role,
                    })
                  }
                />
                <button onClick={() => setLeaving(member)}>Remove…</button>
              </div>
            ) : (
              <span className="badge">has left</span>
            )}
          </li>
        ))}
      </ul>
      <Form
        className="inline"
        onSend={() =>
          give.mutate(
            { username: name, role: newRole, is_new: true },
            { onSuccess: () => setName("") },
          )
        }
      >
        <input
          required
          aria-label="Username"
          placeholder="Username of an account"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <RoleChoice label="Role of the new member" chosen={newRole} onRole={setNewRole} />
        <button>Add</button>
      </Form>
      <Failure error={error ?? give.error} />
      <ul className="quiet small">
        {Object.entries(ROLES).map(([role, meaning]) => (
          <li key={role}>
            {role === "annotator" ? "An" : "A"} {role} {meaning}.
          </li>
        ))}
      </ul>
      {leaving && (
        <Confirm
          title={`Remove ${leaving.username}?`}
          verb="Remove from the project"
          act={() => remove(leaving.id)}
          onClose={() => setLeaving(null)}
        >
          <p>
            Their work stays. Their assignments and second readings go back to the queue, and a
            reviewer can hand on what they have begun.
          </p>
        </Confirm>
      )}
      {steppingDown && (
        <Confirm
          title="Stop managing this project?"
          verb={`Make me ${steppingDown.role}`}
          act={() => give.mutateAsync(steppingDown)}
          onClose={() => setSteppingDown(null)}
        >
          <p>Only another manager can give you the role back.</p>
        </Confirm>
      )}
    </section>
  );
}
