/** Below the text: what is known of the document, and what can be done with it as a whole. */
import { useState } from "react";
import { answer, client, inDocument, type Schema } from "../../api/client";
import { may } from "../../projects/roles";
import { Confirm } from "../../shell/Confirm";
import { outbox } from "../saving/delivery";

interface Props {
  project: Schema["Project"];
  document: Schema["Document"];
  onHistory: () => void;
}

export function Facts({ project, document, onHistory }: Props) {
  const [isAsking, setAsking] = useState(false);
  const remove = async () => {
    await outbox.emptied(document.id);
    await answer(
      client.DELETE(
        "/api/v1/projects/{project_id}/documents/{document_id}/",
        inDocument(project.id, document.id),
      ),
    );
    location.replace(`/projects/${project.id}`); // a new page, which has none of its text in memory
  };
  return (
    <>
      <p className="quiet small wrap facts">
        {document.split === "holdout" && (
          <span>Set aside to test the model, which never learns from it</span>
        )}
        {Object.entries(document.metadata).map(([key, value]) => (
          <span key={key}>
            {key}: {value}
          </span>
        ))}
        <button className="plain" onClick={onHistory}>
          History
        </button>
        {may(project, "manager") && (
          <button className="plain" onClick={() => setAsking(true)}>
            Delete document…
          </button>
        )}
      </p>
      {isAsking && (
        <Confirm
          title={`Delete ${document.name}?`}
          verb="Delete the document"
          act={remove}
          onClose={() => setAsking(false)}
        >
          <p>
            Its text, everyone’s work on it and its history go for good. Backups keep it, and a
            model that has trained on it may retain some of its words.
          </p>
        </Confirm>
      )}
    </>
  );
}
