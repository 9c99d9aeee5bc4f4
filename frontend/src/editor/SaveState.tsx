/** Whether all work has reached the server. It shows on every page while some has not. */
import { useSyncExternalStore } from "react";
import { useRoute } from "wouter";
import { count } from "../shell/wording";
import { outbox } from "./saving";

export function SaveState() {
  const { waiting, trouble, refusals } = useSyncExternalStore(outbox.subscribe, outbox.state);
  const [editing] = useRoute("/projects/:project/documents/:document");
  const unsaved = `${count(waiting, "edit")} not saved yet.`;
  return (
    <span role="status" className={`saving small ${trouble || refusals.size ? "trouble" : ""}`}>
      {trouble === "unreachable" && `${unsaved} The server can’t be reached: keep this tab open.`}
      {trouble === "logged out" && (
        <>
          {unsaved}{" "}
          <a href="/login/" target="_blank">
            Log in again in a new tab
          </a>
        </>
      )}
      {!trouble &&
        (refusals.size ? "An edit was not saved" : waiting ? "Saving…" : editing && "Saved")}
    </span>
  );
}
