/** Every account, for administrators. */
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { answer, client, type Schema } from "../api/client";
import { useMe } from "../api/queries";
import { Failure } from "../shell/Notice";
import { Page } from "../shell/Page";
import { Secret } from "../shell/Secret";
import { count, moment } from "../shell/wording";
import { Deactivate } from "./Deactivate";
import { Invite } from "./Invite";

export function PeoplePage() {
  const { data, error } = useQuery({
    queryKey: ["people"],
    queryFn: () => answer(client.GET("/api/v1/people/")),
  });
  return (
    <Page trail={[{ title: "People" }]}>
      <main className="page">
        <div className="spread">
          <h1>People</h1>
          {data && <Link href="/audit">The whole audit log</Link>}
        </div>
        <Failure error={error} />
        {data && (
          <div className="columns">
            <section className="card stack" aria-label="Accounts">
              <h2>{count(data.length, "account")}</h2>
              <ul className="places">
                {data.map((person) => (
                  <Person key={person.id} person={person} people={data} />
                ))}
              </ul>
            </section>
            <div className="stack">
              <Invite />
              <Links />
            </div>
          </div>
        )}
      </main>
    </Page>
  );
}

function useRefresh() {
  const queries = useQueryClient();
  return () => queries.invalidateQueries({ queryKey: ["people"] });
}

function Person({ person, people }: { person: Schema["Person"]; people: Schema["Person"][] }) {
  const { username, is_active, is_administrator, uses_single_sign_on, last_login, tokens } = person;
  const params = { path: { user_id: person.id } };
  const isMe = useMe().data?.id === person.id;
  const [isAsking, setAsking] = useState(false);
  const onSuccess = useRefresh();
  const change = useMutation({
    mutationFn: (body: Schema["PatchedPersonChangeRequest"]) =>
      answer(client.PATCH("/api/v1/people/{user_id}/", { params, body })),
    onSuccess,
  });
  const reset = useMutation({
    mutationFn: () => answer(client.POST("/api/v1/people/{user_id}/reset/", { params })),
    onSuccess,
  });
  return (
    <li className="stack tight" aria-label={username}>
      <div className="spread">
        <div>
          <strong>{username}</strong> {!is_active && <span className="badge">deactivated</span>}
          <p className="quiet small">
            {last_login ? `Last login ${moment(last_login)}` : "Never logged in"}
            {uses_single_sign_on && ", by single sign-on"}
            {tokens > 0 && `, ${count(tokens, "token")}`}
          </p>
        </div>
        <div className="wrap small">
          <label className="check">
            <input
              type="checkbox"
              disabled={isMe}
              checked={is_administrator}
              onChange={() => change.mutate({ is_administrator: !is_administrator })}
            />
            Administrator
          </label>
          <button disabled={!is_active || uses_single_sign_on} onClick={() => reset.mutate()}>
            Reset password
          </button>
          <button
            disabled={isMe}
            onClick={() => (is_active ? setAsking(true) : change.mutate({ is_active: true }))}
          >
            {is_active ? "Deactivate…" : "Activate"}
          </button>
        </div>
      </div>
      <Failure error={change.error ?? reset.error} />
      {isAsking && <Deactivate person={person} people={people} onClose={() => setAsking(false)} />}
      {reset.data && is_active && (
        <Secret value={reset.data.link}>
          Pass this link on to {username}. It works once, within a day.
        </Secret>
      )}
    </li>
  );
}

function Links() {
  const { data = [] } = useQuery({
    queryKey: ["people", "links"],
    queryFn: () => answer(client.GET("/api/v1/invitations/")),
  });
  const withdraw = useMutation({
    mutationFn: (id: number) =>
      answer(
        client.DELETE("/api/v1/invitations/{invitation_id}/", {
          params: { path: { invitation_id: id } },
        }),
      ),
    onSettled: useRefresh(),
  });
  return (
    data.length > 0 && (
      <section className="card stack" aria-label="Links not used yet">
        <h2>Links not used yet</h2>
        <Failure error={withdraw.error} />
        <ul className="places">
          {data.map(({ id, note, is_reset, expires_at }) => (
            <li key={id} className="spread unbroken">
              <div>
                {is_reset ? "New password" : "Invitation"} {note && `for ${note}`}
                <p className="quiet small">Until {moment(expires_at)}</p>
              </div>
              <button className="small" onClick={() => withdraw.mutate(id)}>
                Withdraw
              </button>
            </li>
          ))}
        </ul>
      </section>
    )
  );
}
