/** Whether all work has reached the server. It shows on every page while some has not. */
import { useSyncExternalStore } from "react";
import { Link, useRoute } from "wouter";
import { isShutOut } from "../../api/client";
import { count } from "../../shell/wording";
import { outbox } from "./delivery";

export function SaveState() {
  const state = useSyncExternalStore(outbox.subscribe, outbox.state);
  const { waiting, atRisk, trouble, cause, refusal, reopened, overwritten } = state;
  const [editing] = useRoute("/projects/:project/documents/:document");
  const unsaved = `${count(waiting, "edit")} not saved yet.`;
  const isNews = refusal ?? reopened ?? overwritten;
  const advice = atRisk ? "keep this tab open." : "they wait in this browser.";
  return (
    <span role="status" className={`saving small ${trouble || isNews ? "trouble" : ""}`}>
      {trouble === "unreachable" && `${unsaved} The server can’t be reached: ${advice}`}
      {trouble === "failing" && `${unsaved} The server fails, as its log will explain: ${advice}`}
      {trouble === "unavailable" && `${unsaved} ${cause} Meanwhile, ${advice}`}
      {trouble === "logged out" && isShutOut(cause) && `${unsaved} ${cause} Meanwhile, ${advice}`}
      {trouble === "logged out" && !isShutOut(cause) && (
        <>
          {unsaved}{" "}
          <a href="/login/" target="_blank">
            Log in again in a new tab
          </a>
        </>
      )}
      {!trouble && isNews && (
        <>
          {refusal && `An edit was not saved as made. ${refusal} `}
          {reopened && (
            <>
              An edit reached <Link href={reopened.href}>{reopened.name}</Link> after it was
              accepted, so it is open again.{" "}
            </>
          )}
          {overwritten && (
            <>
              An edit has replaced a field of{" "}
              <Link href={overwritten.href}>{overwritten.name}</Link>. {overwritten.text}{" "}
            </>
          )}
          <button className="plain" onClick={outbox.dismiss}>
            Dismiss
          </button>
        </>
      )}
      {!trouble && !isNews && (waiting ? "Saving…" : editing && "Saved")}
    </span>
  );
}
