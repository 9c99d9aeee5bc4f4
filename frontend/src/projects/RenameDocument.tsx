/** Gives the ticked document another name. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, client } from "../api/client";
import { useRefresh } from "../api/queries";
import { Dialog } from "../shell/Dialog";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";

interface Props {
  projectId: number;
  document: { id: number; name: string };
  onClose: () => void;
}

export function RenameDocument({ projectId, document, onClose }: Props) {
  const [name, setName] = useState(document.name);
  const refresh = useRefresh(projectId);
  const rename = useMutation({
    mutationFn: () =>
      answer(
        client.PUT("/api/v1/projects/{project_id}/documents/{document_id}/name/", {
          params: { path: { project_id: projectId, document_id: document.id } },
          body: { name },
        }),
      ),
    onSuccess: () => refresh().then(onClose),
  });
  return (
    <Dialog title="Rename this document" onClose={onClose}>
      <Form className="inline" onSend={() => rename.mutate()}>
        <input
          required
          data-first
          aria-label="Name"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onFocus={({ target }) => target.select()}
        />
        <button className="primary" disabled={rename.isPending}>
          Rename
        </button>
      </Form>
      <Failure error={rename.error} />
      <p className="quiet small">All work on it stays.</p>
    </Dialog>
  );
}
