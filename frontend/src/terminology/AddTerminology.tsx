/** Loading a terminology's files, or naming the server that has it. */
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, client } from "../api/client";
import { EncodingOptions } from "../loading/encodings";
import { Failure, Notice } from "../shell/Notice";

const MOST_BYTES = 2 ** 30; // the server closes the connection on more, with no answer to show

async function send(form: FormData) {
  const field = (name: string) => String(form.get(name) ?? "").trim();
  if (form.has("url")) {
    const body = { name: field("name"), url: field("url"), value_set: field("value_set") };
    return void (await answer(client.POST("/api/v1/terminologies/servers/", { body })));
  }
  const files = form.getAll("files").filter((file) => file instanceof File);
  if (files.reduce((size, file) => size + file.size, 0) > MOST_BYTES)
    throw new Error("An upload is limited to 1,024 MB. Zip it, or use `suture terminology load`.");
  const sources = field("sources").match(/[^\s,]+/g) ?? [];
  form.delete("sources");
  for (const source of sources) form.append("sources", source);
  await answer(
    client.POST("/api/v1/terminologies/files/", {
      body: { name: "", files: [] },
      bodySerializer: () => form,
    }),
  );
}

export function AddTerminology(props: { onStarted: () => unknown; children: ReactNode }) {
  const [isServer, setServer] = useState(false);
  const add = useMutation({ mutationFn: send, onSuccess: props.onStarted });
  return (
    <div className="card stack">
      <form
        className="stack"
        aria-label="Add a terminology"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          add.mutate(new FormData(form), { onSuccess: () => form.reset() });
        }}
      >
        <h2>Add a terminology, or a new release</h2>
        <label>
          Name
          <input name="name" required maxLength={40} placeholder="SNOMED_CT" />
        </label>
        {isServer ? <ServerFields /> : <FileFields />}
        <Failure error={add.error} />
        <div className="spread">
          <button type="button" className="plain" onClick={() => setServer(!isServer)}>
            {isServer ? "Load files instead" : "Use a FHIR server instead"}
          </button>
          <button className="primary" disabled={add.isPending}>
            {add.isPending ? "Sending…" : isServer ? "Connect" : "Load"}
          </button>
        </div>
      </form>
      {props.children}
    </div>
  );
}

function FileFields() {
  return (
    <>
      <label>
        Files
        <input name="files" type="file" required multiple />
      </label>
      <p className="quiet small">
        A SNOMED CT RF2 zip, MedDRA’s .asc files, MRCONSO.RRF, an .obo file, or a CSV or .xlsx with
        the columns code, term and synonyms.
      </p>
      <label>
        Language, for SNOMED CT and UMLS
        <input name="language" placeholder="en-US" />
      </label>
      <label>
        Sources, for UMLS
        <input name="sources" placeholder="All" />
      </label>
      <details>
        <summary>Encoding, if not Unicode</summary>
        <select name="encoding" aria-label="Encoding">
          <option value="">As detected</option>
          <EncodingOptions />
        </select>
      </details>
      <label className="check small">
        <input name="smaller" type="checkbox" />
        It is meant to be much smaller than the last
      </label>
    </>
  );
}

function ServerFields() {
  return (
    <>
      <label>
        Server
        <input name="url" type="url" required placeholder="https://terminology.example.org/fhir" />
      </label>
      <label>
        Value set
        <input name="value_set" placeholder="All of SNOMED CT" />
      </label>
      <Notice tone="warning">The words that people search for will leave this machine.</Notice>
    </>
  );
}
