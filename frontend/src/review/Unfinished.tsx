/** What someone who has left, or a loaded reader, did not finish, for a reviewer to see and hand on. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useLocation } from "wouter";
import { answer, client, inDocument, type Schema } from "../api/client";
import { useMembers, useRefresh } from "../api/queries";
import { itemsOf } from "../editor/items";
import { opened } from "../editor/opening";
import { fetchDocument } from "../editor/saving/delivery";
import { TextView } from "../editor/view/TextView";
import { Dialog } from "../shell/Dialog";
import { Form } from "../shell/Form";
import { Failure, Notice } from "../shell/Notice";

type Props = Schema["Unfinished"] & { project: Schema["Project"]; documentId: number };

const HANDOVER = "/api/v1/projects/{project_id}/documents/{document_id}/handover/";
const nothing = () => undefined;

export function Unfinished(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      {props.is_loaded
        ? `${props.annotator}’s reading was loaded as unfinished.`
        : `${props.annotator} has left, and had not finished this one.`}{" "}
      <button className="plain" onClick={() => setOpen(true)}>
        See their work, and hand it on…
      </button>
      {isOpen && <HandOn {...props} onClose={() => setOpen(false)} />}
    </div>
  );
}

function HandOn({
  project,
  documentId,
  work,
  annotator,
  onClose,
}: Props & { onClose: () => void }) {
  const { data, error } = useQuery({
    queryKey: [project.id, "unfinished", work],
    queryFn: () => fetchDocument({ projectId: project.id, documentId, work }),
  });
  const members = useMembers(project.id).data?.filter((x) => x.role && x.is_active) ?? [];
  const [to, setTo] = useState("");
  const [, navigate] = useLocation();
  const refresh = useRefresh(project.id);
  const handOn = useMutation({
    mutationFn: () =>
      answer(
        client.POST(HANDOVER, {
          ...inDocument(project.id, documentId),
          body: { work, to: Number(to) },
        }),
      ),
    onSuccess: () => {
      navigate(`/projects/${project.id}?assignee=${to}`);
      void refresh();
    },
  });
  const state = useMemo(
    () => data && { ...opened({ ...data, suggestions: [] }, null), focus: null },
    [data],
  );
  const colours = useMemo(
    () => new Map(project.labels.map(({ name, colour }) => [name, colour])),
    [project.labels],
  );
  return (
    <Dialog title={`${annotator}’s unfinished work`} onClose={onClose} wide>
      <Form className="inline" onSend={handOn.mutate}>
        <select required aria-label="To whom" value={to} onChange={(e) => setTo(e.target.value)}>
          <option value="">Choose who finishes it</option>
          {members.map(({ id, username }) => (
            <option key={id} value={id}>
              {username}
            </option>
          ))}
        </select>
        <button className="primary" disabled={handOn.isPending}>
          Hand it on
        </button>
      </Form>
      <p className="quiet small">
        They get a copy as their own work, first in their queue. {annotator}’s stays as it is.
      </p>
      {!!data?.held_by.length && (
        <Notice tone="warning">
          It is already with {data.held_by.join(" and ")}, who began afresh.
        </Notice>
      )}
      <Failure error={error ?? handOn.error} />
      {state && (
        <TextView
          {...{ state, colours }}
          items={itemsOf(state)}
          labels={project.labels}
          isReadOnly
          hovered={null}
          onHover={nothing}
          run={nothing}
        />
      )}
    </Dialog>
  );
}
