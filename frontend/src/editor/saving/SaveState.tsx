/** Whether all work has reached the server. It shows on every page while some has not. */
import { useSyncExternalStore } from "react";
import { useRoute } from "wouter";
import { count } from "../../shell/wording";
import { outbox } from "./delivery";

export function SaveState() {
  const state = useSyncExternalStore(outbox.subscribe, outbox.state);
  const { waiting, atRisk, trouble, refusal } = state;
  const [editing] = useRoute("/projects/:project/documents/:document");
  const unsaved = `${count(waiting, "edit")} not saved yet.`;
  const advice = atRisk ? "keep this tab open." : "they wait in this browser.";
  return (
    <span role="status" className={`saving small ${trouble || refusal ? "trouble" : ""}`}>
      {trouble === "unreachable" && `${unsaved} The server can’t be reached: ${advice}`}
      {trouble === "failing" && `${unsaved} The server fails, as its log will explain: ${advice}`}
      {trouble === "logged out" && (
        <>
          {unsaved}{" "}
          <a href="/login/" target="_blank">
            Log in again in a new tab
          </a>
        </>
      )}
      {!trouble && refusal && (
        <>
          An edit was not saved. {refusal}{" "}
          <button className="plain" onClick={outbox.forgetRefusal}>
            Dismiss
          </button>
        </>
      )}
      {!trouble && !refusal && (waiting ? "Saving…" : editing && "Saved")}
    </span>
  );
}
