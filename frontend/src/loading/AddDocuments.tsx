/** Where files are dropped, chosen or pasted. */
import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, useEffect, useRef, useState } from "react";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useUnstoredDraft } from "../shell/useDraft";
import { Loading, type Step } from "./Loading";
import { PastLoads, useLoads } from "./PastLoads";
import { fromDialog, fromDrop, fromPaste, type Picked } from "./picking";
import { addFiles, load, type Upload, upload } from "./upload";

export function AddDocuments({ projectId, roomy }: { projectId: number; roomy: boolean }) {
  const [share, setShare] = useState(0);
  const [text, setText] = useUnstoredDraft("pasted text");
  const [pasting, setPasting] = useState(Boolean(text));
  const [showsPast, setShowsPast] = useState(false);
  const loads = useLoads(projectId);
  // Until the server has said what was under way, it is undefined.
  const [step, setStep] = useState<Step | null>();
  if (step === undefined && loads.isFetchedAfterMount && loads.data) {
    const own = loads.data.under_way;
    setStep(own && { ...own, upload: { project_id: projectId, upload_id: own.upload } });
  }
  const send = useMutation({
    mutationFn: async (picking: Picked[] | Promise<Picked[]>) => {
      const picked = await picking;
      const preview = async (sent: Upload, options: Step["options"]) =>
        setStep({ upload: sent, options, job: await load(sent, options) });
      if (!step?.options.preview) {
        return preview(await upload(projectId, picked, setShare), { preview: true });
      }
      // Also after a failure, since some of the files may have arrived.
      await addFiles(step.upload, picked, setShare).finally(() =>
        preview(step.upload, step.options),
      );
    },
    onSuccess: () => setPasting(false),
  });
  const dragging = useFileDrop(send.isPending ? undefined : send.mutate);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>) => {
    if (target.files?.length) send.mutate(fromDialog(target.files));
    target.value = "";
  };

  const inputs = (
    <>
      <input ref={files} hidden type="file" multiple onChange={choose} />
      <input ref={folder} hidden type="file" onChange={choose} {...{ webkitdirectory: "" }} />
    </>
  );
  const progress = send.isPending && <progress aria-label="Uploading" value={share || undefined} />;

  if (step) {
    const close = () => {
      setStep(null);
      send.reset();
    };
    return (
      <Loading
        key={step.upload.upload_id}
        {...{ step }}
        onStep={setStep}
        onClose={close}
        isAdding={send.isPending}
      >
        {progress ||
          (step.options.preview && (
            <p className="quiet small">
              To add to these, drop more files, or{" "}
              <button className="plain" onClick={() => files.current?.click()}>
                choose some
              </button>
              .
            </p>
          ))}
        {inputs}
        <Failure error={send.error} />
      </Loading>
    );
  }
  return (
    <section
      className={`drop stack tight ${roomy ? "roomy" : ""} ${dragging ? "dragging" : ""}`}
      aria-label="Add documents"
    >
      <div className="spread">
        <div>
          <h2>Drop documents here</h2>
          <p className="quiet small">
            Text, Word, PDF, spreadsheets, HL7, FHIR, or another tool’s export
          </p>
        </div>
        {progress || (
          <div className="wrap">
            <button onClick={() => files.current?.click()}>Choose files</button>
            <button onClick={() => folder.current?.click()}>Choose a folder</button>
            <button aria-expanded={pasting} onClick={() => setPasting(!pasting)}>
              Paste text
            </button>
            {!!loads.data?.count && <button onClick={() => setShowsPast(true)}>Past loads</button>}
          </div>
        )}
      </div>
      {inputs}
      {showsPast && <PastLoads projectId={projectId} onClose={() => setShowsPast(false)} />}
      {pasting && (
        <PasteForm
          {...{ text, setText }}
          onPaste={(picked) => send.mutate(picked, { onSuccess: () => setText("") })}
        />
      )}
      <Failure error={send.error} />
    </section>
  );
}

interface PasteProps {
  text: string;
  setText: (text: string) => void;
  onPaste: (picked: Picked[]) => void;
}

function PasteForm({ text, setText, onPaste }: PasteProps) {
  const [name, setName] = useState(() =>
    `pasted ${new Date().toLocaleString("sv")}`.replaceAll(":", "."),
  );
  return (
    <Form className="stack tight" onSend={() => onPaste(fromPaste(name, text))}>
      <textarea
        required
        autoFocus
        rows={6}
        aria-label="Text"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="inline">
        <input
          required
          aria-label="Document name"
          pattern=".*\S.*"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <button className="primary">Preview</button>
      </div>
    </Form>
  );
}

/** The whole window takes a drop: the browser would otherwise leave the page to show the file. */
function useFileDrop(onDrop: ((picking: Promise<Picked[]>) => void) | undefined): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") onDrop?.(fromDrop(event.dataTransfer));
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [onDrop]);
  return dragging;
}
