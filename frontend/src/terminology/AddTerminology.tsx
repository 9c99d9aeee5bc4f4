/** Loading a terminology's files, or naming the server that has it. */
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schema } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import "../styles/add-terminology.css";
import { FileFields } from "./FileFields";
import { FilesPreview } from "./FilesPreview";
import { connectServer, loadFiles, NO_FILES, NO_SERVER, usePreview } from "./queries";
import { ServerFields } from "./ServerFields";
import { summary } from "./summary";

/** What has been sent: a server is in use at once, and files once their job has succeeded. */
export interface Added {
  name: string;
  job?: number;
}

interface Props {
  existing: Schema["Terminology"][];
  onAdded: (added: Added) => unknown;
  children: ReactNode;
}

export function AddTerminology({ existing, onAdded, children }: Props) {
  const [isServer, setIsServer] = useState(false);
  const [name, setName] = useState("");
  const [release, setRelease] = useState("");
  const [smaller, setSmaller] = useState(false);
  const [files, setFiles] = useState(NO_FILES);
  const [server, setServer] = useState(NO_SERVER);
  const [isAsking, setAsking] = useState(false);
  const [round, setRound] = useState(0); // a file input is emptied by making it anew
  const preview = usePreview(isServer ? NO_FILES : files);
  const kind = files.files.length && !preview.isLoading ? (preview.data?.kind ?? "") : undefined;
  const stored = name.trim().split(/\s+/).join("_");
  const old = existing.find((other) => other.name.toLowerCase() === stored.toLowerCase());

  async function send() {
    const named = { name, release, replace: Boolean(old) };
    let job: number | undefined;
    if (isServer) await connectServer({ ...server, ...named });
    else job = (await loadFiles(files, { ...named, smaller })).id;
    await onAdded({ name: old?.name ?? stored, job });
    setName("");
    setRelease("");
    setSmaller(false);
    setFiles(NO_FILES);
    setServer(NO_SERVER);
    setRound(round + 1);
  }
  const add = useMutation({ mutationFn: send });

  return (
    <div className="card stack">
      <h2>Add a terminology, or a new release</h2>
      {children}
      <Form
        key={round}
        className="stack"
        aria-label="Add a terminology"
        onSend={() => (old ? setAsking(true) : add.mutate())}
      >
        <label>
          Name
          <input
            required
            maxLength={40}
            placeholder="SNOMED_CT"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </label>
        {isServer ? (
          <ServerFields server={server} onChange={setServer} />
        ) : (
          <FileFields choice={files} kind={kind} onChange={setFiles}>
            <FilesPreview preview={preview} choice={files} onChange={setFiles} />
          </FileFields>
        )}
        <label>
          Release
          <input
            maxLength={100}
            placeholder={releaseHint(isServer, preview.data)}
            value={release}
            onChange={(event) => setRelease(event.target.value)}
          />
        </label>
        {old && !isServer && (
          <label className="check small">
            <input
              type="checkbox"
              checked={smaller}
              onChange={(event) => setSmaller(event.target.checked)}
            />
            Replace the release in use even if this one has far fewer concepts, as a subset would
          </label>
        )}
        <Failure error={add.error} />
        <div className="spread">
          <button
            type="button"
            className="plain"
            onClick={() => {
              setIsServer(!isServer);
              setFiles(NO_FILES);
              add.reset();
            }}
          >
            {isServer ? "Load files instead" : "Use a FHIR server instead"}
          </button>
          <button className="primary" disabled={add.isPending || Boolean(preview.data?.fault)}>
            {add.isPending ? "Sending…" : isServer ? "Connect" : "Load"}
          </button>
        </div>
      </Form>
      {isAsking && old && (
        <Confirm
          title={`Replace ${old.name}?`}
          verb="Replace"
          act={() => send().then(add.reset)}
          onClose={() => setAsking(false)}
        >
          <p className="quiet breakable">In use now: {summary(old)}</p>
          <p>
            Every project will use the new release in its place. Mentions keep their codes. To have
            both, choose another name.
          </p>
        </Confirm>
      )}
    </div>
  );
}

function releaseHint(isServer: boolean, preview?: Schema["TerminologyPreview"]): string {
  if (isServer) return "As the server says";
  return preview?.release || (preview?.concepts ? "Today’s date" : "As the files say");
}
