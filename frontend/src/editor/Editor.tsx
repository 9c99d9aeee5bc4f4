/** The editor: it draws the state, and turns gestures into commands. */
import { useEffect, useLayoutEffect, useMemo, useState, useSyncExternalStore } from "react";
import { useLocation } from "wouter";
import type { Schema } from "../api/client";
import { GuidelinePanel } from "../guideline/GuidelinePanel";
import { Confirm } from "../shell/Confirm";
import { Failure, Notice } from "../shell/Notice";
import {
  acceptDocument,
  acceptWithoutSuggestions,
  chooseLabel,
  type Command,
  rejectRest,
  skipDocument,
} from "./commands";
import { selectionOf } from "./cursor";
import { HistoryDialog } from "./dialogs/HistoryDialog";
import { KeysDialog } from "./dialogs/KeysDialog";
import { SkipDialog } from "./dialogs/SkipDialog";
import { adoptScheme, focusOn } from "./focus";
import { asPhrase } from "./fragments";
import { focused, itemsInView } from "./items";
import { actionFor, type Request } from "./keys";
import { CodePanel } from "./panel/CodePanel";
import { DetailsPanel } from "./panel/DetailsPanel";
import { LinkChoices } from "./panel/LinkChoices";
import { lackingIn } from "./required";
import type { OpenDocument } from "./saving/openDocument";
import { signature } from "./state";
import { useAddress } from "./useAddress";
import { useBranches } from "./useBranches";
import { useConventions } from "./useConventions";
import { useGlance } from "./useGlance";
import { useKeyboard } from "./useKeyboard";
import { lastLeft, useLeaving } from "./useLeaving";
import { useRemoteChanges } from "./useRemoteChanges";
import { useSuggestedDetails } from "./useSuggestedDetails";
import { Announcement } from "./view/Announcement";
import { DocumentActions } from "./view/DocumentActions";
import { Facts } from "./view/Facts";
import { Fields, focusField } from "./view/Fields";
import { Hints } from "./view/Hints";
import { LabelBar } from "./view/LabelBar";
import { MentionList } from "./view/MentionList";
import { Notices } from "./view/Notices";
import { Place } from "./view/Place";
import { SuggestionsNotice } from "./view/SuggestionsNotice";
import { TextView } from "./view/TextView";
import { TooSoon } from "./view/TooSoon";
import { showFocus } from "./view/viewport";
import { overtakenIn, WhoseWork } from "./view/WhoseWork";
import { WhyThisOne } from "./view/WhyThisOne";
import { WordKeys } from "./view/WordKeys";

interface Props {
  project: Schema["Project"];
  open: OpenDocument;
  /** It was fetched just now. */
  isFresh: boolean;
}

const lastLabels = new Map<number, string | null>();
/** These last from one document to the next. */
const lasting = { showsGuideline: false, showsAllLinks: false, hasWordKeys: false };
const OF_A_MENTION: Request[] = ["details", "question", "codes"];

export function Editor({ project, open, isFresh }: Props) {
  const { run } = open;
  const state = useSyncExternalStore(open.subscribe, open.state);
  // An undo that comes back to a document leaves something to redo.
  const isLedTo = !isFresh || (location.search !== "" && lastLeft() !== null);
  const isUnseen = isLedTo && !state.future.length;
  const { ifSeen, holdFor, wasTooSoon } = useGlance(() => open.state().work, isUnseen);
  const { document, elsewhere, showFresh } = useRemoteChanges(open, state, isFresh, holdFor);
  const { readiness, isBehind } = useSuggestedDetails(open, state, document, holdFor);
  const isFromQueue = !isFresh || (document.reason !== "" && state.work.status === "open");
  const isAtWork = isFromQueue || state.past.length + state.future.length > 0;
  const { leave, undoAnywhere, canUndo, isWaiting, error } = useLeaving(open, isAtWork);
  const [, navigate] = useLocation();
  const [items, item] = [useMemo(() => itemsInView(state), [state]), focused(state)];
  const [hovered, setHovered] = useState<string | null>(null);
  const [dialog, setDialog] = useState<Request | null>(null);
  // A panel is about one mention, and closes when the focus leaves it.
  const [panel, setPanel] = useState<{ kind: Request; about: string } | null>(null);
  const about = item && state.work.status === "open" ? signature(state.text, item) : null;
  if (panel && panel.about !== about) setPanel(null);
  const [showsGuideline, setShowsGuideline] = useState(lasting.showsGuideline);
  const [wasHeld, setHeld] = useState(false);
  useLayoutEffect(() => {
    const wordKeys = lasting.hasWordKeys ? { from: 0, start: null } : null;
    run((now) => ({ ...now, showsAllLinks: lasting.showsAllLinks, wordKeys }));
  }, [run]);
  const { showsAllLinks, wordKeys } = state;
  useEffect(() => {
    Object.assign(lasting, { showsGuideline, showsAllLinks, hasWordKeys: wordKeys !== null });
  }, [showsGuideline, showsAllLinks, wordKeys]);
  const { attributes, relations, events, document_fields } = project;
  useLayoutEffect(
    () => run(adoptScheme({ attributes, relations, events, document_fields })),
    [attributes, relations, events, document_fields, run],
  );
  useAddress(item, run);
  useBranches(project, open, state);
  useConventions(open, state.work.status === "open");

  const colours = useMemo(
    () => new Map(project.labels.map(({ name, colour }) => [name, colour])),
    [project.labels],
  );
  useLayoutEffect(() => {
    const known = [state.label, lastLabels.get(project.id), ...colours.keys()];
    const label = known.find((name) => name && colours.has(name));
    lastLabels.set(project.id, label ?? null);
    if (label && label !== state.label) run(chooseLabel(label));
  }, [state.label, project.id, colours, run]);

  const [overtaking, setOvertaking] = useState<{ command: Command } | null>(null);
  const overtaken = overtakenIn(document);
  /** `keeping` is what the command does to the suggestions before it accepts the document. */
  const finish = (command: Command, keeping: Command = (now) => now) => {
    const now = open.state();
    if (now.work.status !== "open") return leave(command);
    const lacking = lackingIn(keeping(now));
    setHeld(lacking.fields.length + lacking.items.length > 0);
    if (lacking.fields.length) focusField();
    else if (lacking.items[0]) {
      run(focusOn(lacking.items[0].key));
      showFocus();
    } else if (overtaken) setOvertaking({ command });
    else leave(command);
  };
  const request = (wanted: Request) => {
    const isOpen = state.work.status === "open";
    if (wanted === "show focus") showFocus();
    else if (wanted === "finish") ifSeen(() => finish(acceptDocument));
    else if (wanted === "finish without")
      ifSeen(() => finish(acceptWithoutSuggestions, rejectRest));
    else if (wanted === "reject rest") ifSeen(() => run(rejectRest), { prolongs: true });
    else if (wanted === "undo") undoAnywhere();
    else if (wanted === "guideline") setShowsGuideline(!showsGuideline);
    else if (wanted === "fields") focusField();
    else if (wanted === "labels") window.document.getElementById("label-search")?.focus();
    else if (wanted === "find") {
      const fragments = state.cursor ? [selectionOf(state.cursor)] : (item?.fragments ?? []);
      const phrase = asPhrase(state.text, fragments).slice(0, 200);
      const label = (!state.cursor && item?.label) || state.label || "";
      navigate(`/projects/${project.id}/find?${new URLSearchParams({ phrase, label })}`);
    } else if (OF_A_MENTION.includes(wanted)) setPanel(about ? { kind: wanted, about } : null);
    else if (isOpen || wanted !== "skip") setDialog(wanted);
  };
  useKeyboard((event) => {
    const action = actionFor(event, project, open.state());
    if (typeof action === "string") request(action);
    else if (action) run(action);
    return action !== undefined;
  });
  useLayoutEffect(() => {
    window.scrollTo(0, 0);
  }, []);

  useEffect(() => {
    const { stopwatch } = open;
    const follow = () => (window.document.hidden ? stopwatch.stop() : stopwatch.start());
    follow();
    window.document.addEventListener("visibilitychange", follow);
    return () => {
      stopwatch.stop();
      window.document.removeEventListener("visibilitychange", follow);
    };
  }, [open]);

  const view = { state, items, colours, hovered, onHover: setHovered, run };
  const coded = new Set(project.labels.flatMap((x) => (x.bindings.length ? [x.name] : [])));
  const isCoded = item !== undefined && coded.has(item.label);
  const onClose = () => setDialog(null);
  const side = () => {
    const inPanel = { state, run, onClose: () => setPanel(null) };
    if (state.linking) return <LinkChoices {...view} linking={state.linking} />;
    if (item && panel?.kind === "codes")
      return <CodePanel {...inPanel} {...{ project, item }} documentId={document.id} />;
    if (item && panel)
      return <DetailsPanel {...inPanel} item={item} asks={panel.kind === "question"} />;
    return <MentionList {...view} references={document.references} {...{ request, coded }} />;
  };
  return (
    <>
      <main className="editor" data-details={isBehind ? "asked" : "shown"}>
        <div className="stack">
          <h1 className="unseen">{document.name}</h1>
          <div className="above-text">
            <LabelBar project={project} state={state} run={run} />
            <Fields state={state} run={run} />
          </div>
          <WhoseWork project={project} document={document} />
          {document.caution && (
            <Notice tone="warning">
              This text is not all that its file shows. {document.caution}
            </Notice>
          )}
          <TextView {...view} labels={project.labels} />
          {wordKeys && !state.linking && <WordKeys state={state} />}
          <div className="pinned stack tight">
            {wasTooSoon && <TooSoon />}
            {state.work.status === "open" && (
              <SuggestionsNotice
                projectId={project.id}
                {...{ document, readiness }}
                onShow={showFresh}
              />
            )}
          </div>
          <Facts project={project} document={document} onHistory={() => request("history")} />
        </div>
        <aside className="card">
          <Place projectId={project.id} documentId={document.id} />
          <Notices {...{ state, wasHeld, elsewhere, isWaiting }} />
          <Failure error={error} />
          {showsGuideline && (
            <GuidelinePanel
              project={project}
              acceptedUnder={document.guideline_version}
              onClose={() => setShowsGuideline(false)}
            />
          )}
          {side()}
          {panel?.kind !== "codes" && (
            <>
              <DocumentActions {...{ state, run, request, canUndo }} />
              {state.work.status === "open" && <WhyThisOne document={document} />}
            </>
          )}
        </aside>
        <Hints state={state} isCoded={isCoded} request={request} />
        <Announcement state={state} item={item} />
      </main>
      {overtaking && (
        <Confirm
          title="Accept your own copy?"
          verb="Accept my copy"
          act={() => Promise.resolve(leave(overtaking.command))}
          onClose={() => setOvertaking(null)}
        >
          <p>
            {overtaken} has begun this document, and you don’t see that work. Your copy would become
            the reference in its place.
          </p>
        </Confirm>
      )}
      {dialog === "keys" && <KeysDialog onClose={onClose} />}
      {dialog === "history" && <HistoryDialog open={open} onClose={onClose} />}
      {dialog === "skip" && (
        <SkipDialog onSkip={(reason) => leave(skipDocument(reason))} onClose={onClose} />
      )}
    </>
  );
}
