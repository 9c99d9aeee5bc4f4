/** The editor: it draws the state, and turns gestures into commands. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { useLocation } from "wouter";
import type { Schema } from "../api/client";
import { nextAddress } from "../api/queries";
import { Failure, Notice } from "../shell/Notice";
import { acceptDocument, type Command, skipDocument } from "./commands";
import { offer } from "./focus";
import { actionFor, belongsToTarget } from "./keys";
import { OpenDocument, outbox } from "./saving";
import { itemsOf, suggestionOf } from "./state";
import { DocumentActions, type Left } from "./view/DocumentActions";
import { Help, Hints } from "./view/Hints";
import { LabelBar } from "./view/LabelBar";
import { MentionList } from "./view/MentionList";
import { SuggestionsNotice } from "./view/SuggestionsNotice";
import { TextView } from "./view/TextView";
import { showFocus } from "./view/viewport";

interface Props {
  project: Schema["Project"];
  document: Schema["Document"];
  onReload: () => void;
}

export function Editor({ project, document, onReload }: Props) {
  const [open] = useState(() => new OpenDocument(project, document));
  const state = useSyncExternalStore(open.subscribe, open.state);
  const refusal = useSyncExternalStore(outbox.subscribe, outbox.state).refusals.get(document.id);
  const { text, work, suggestions } = state;
  const items = useMemo(() => itemsOf({ text, work, suggestions }), [text, work, suggestions]);
  const colours = useMemo(
    () => new Map(project.labels.map(({ name, colour }) => [name, colour])),
    [project.labels],
  );
  const [hovered, setHovered] = useState<string | null>(null);
  const help = useRef<HTMLDialogElement>(null);

  // Accepting the document accepts its suggestions, so late ones must not slip in unseen: they
  // appear by themselves only for someone who has had none and has not begun.
  const offered = useMemo(() => document.suggestions.map(suggestionOf), [document.suggestions]);
  const [first] = useState(document.suggestions);
  const fresh = document.suggestions !== first && offered !== suggestions && offered.length > 0;
  const untouched = !state.past.length && !suggestions.length;
  useEffect(() => {
    if (fresh && untouched) open.run(offer(offered));
  }, [fresh, untouched, offered, open]);
  const showFresh =
    fresh && document.suggestions_state === "ready" && (() => open.run(offer(offered)));

  const [, navigate] = useLocation();
  const leaving = useMutation({
    mutationFn: async () => {
      await outbox.emptied();
      if (outbox.state().refusals.has(document.id)) return null;
      return nextAddress(project.id, document.id);
    },
  });
  const leave = (command: Command) => {
    open.run(command);
    const left: Left = {
      name: document.name,
      status: open.state().work.status,
      href: location.pathname,
    };
    leaving.mutate(undefined, { onSuccess: (to) => to && navigate(to, { state: left }) });
  };

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = belongsToTarget(event) ? undefined : actionFor(event, project.labels);
    if (!action) return;
    event.preventDefault();
    if (action === "help") help.current?.showModal();
    else if (action === "show focus") showFocus();
    else if (action === "finish") leave(acceptDocument);
    else if (action === "skip") leave(skipDocument);
    else open.run(action);
  });
  useEffect(() => {
    window.scrollTo(0, 0);
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);

  const view = { state, items, colours, hovered, onHover: setHovered, run: open.run };
  return (
    // A click leaves the keyboard with the editor: Space must not press that button again.
    <main
      className="editor"
      onMouseDown={(event) => {
        if (event.target instanceof Element && event.target.closest("button"))
          event.preventDefault();
      }}
    >
      <div className="stack">
        <LabelBar labels={project.labels} chosen={state.label} run={open.run} />
        {refusal && (
          <Notice tone="error">
            Your last edit was not saved. {refusal}{" "}
            <button onClick={onReload}>Show what is saved</button>
          </Notice>
        )}
        <Failure error={leaving.error} />
        {!document.is_reference && (
          <Notice>
            This is your own copy. A colleague’s work on it is what trains and exports.
          </Notice>
        )}
        <TextView {...view} />
        {work.status === "open" && (
          <SuggestionsNotice projectId={project.id} document={document} onShow={showFresh} />
        )}
        <p className="quiet small wrap facts">
          {document.split === "holdout" && (
            <span>Holdout: it scores the model, and never trains it</span>
          )}
          {Object.entries(document.metadata).map(([key, value]) => (
            <span key={key}>
              {key}: {value}
            </span>
          ))}
        </p>
      </div>
      <aside className="card">
        <MentionList {...view} links={document.links} />
        <DocumentActions state={state} items={items} run={open.run} leave={leave} />
      </aside>
      <Hints state={state} items={items} onHelp={() => help.current?.showModal()} />
      <Help ref={help} />
    </main>
  );
}
