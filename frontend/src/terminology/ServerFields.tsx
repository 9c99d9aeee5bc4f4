/** A FHIR server's address, and how to log in to it. */
import type { ComponentProps } from "react";
import { Notice } from "../shell/Notice";
import type { ServerChoice } from "./queries";

interface Props {
  server: ServerChoice;
  onChange: (server: ServerChoice) => void;
}

export function ServerFields({ server, onChange }: Props) {
  const field = (title: string, key: keyof ServerChoice, more?: ComponentProps<"input">) => (
    <label>
      {title}
      <input
        value={server[key]}
        onChange={(event) => onChange({ ...server, [key]: event.target.value })}
        {...more}
      />
    </label>
  );
  return (
    <>
      {field("Server", "url", {
        type: "url",
        required: true,
        placeholder: "https://terminology.example.org/fhir",
      })}
      <Notice tone="warning">The words that people search for will leave this machine.</Notice>
      {field("Value set", "value_set", { placeholder: "All of SNOMED CT" })}
      {field("Language", "language", { placeholder: "The server’s own, or such as en-GB" })}
      <details>
        <summary>Login, by OAuth2 client credentials</summary>
        <div className="stack server-login">
          {field("Token address", "token_url", { placeholder: "https://login.example.org/token" })}
          {field("Client id", "client_id", { autoComplete: "off" })}
          {field("Client secret", "client_secret", {
            type: "password",
            autoComplete: "new-password",
          })}
          {field("Scope", "scope", { placeholder: "None" })}
          <p className="quiet small">The secret is never shown again, and is in no backup.</p>
        </div>
      </details>
    </>
  );
}
