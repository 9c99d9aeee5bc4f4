/** One key for each place where several people's work differs. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { Link, useLocation } from "wouter";
import { answer, ApiError, client, inDocument, type Schema } from "../api/client";
import { useProject, useRefresh } from "../api/queries";
import { reopen } from "../editor/commands";
import { itemsOf } from "../editor/items";
import { fetchDocument } from "../editor/saving/delivery";
import { openDocument } from "../editor/saving/recent";
import { useGlance } from "../editor/useGlance";
import { useKeyboard } from "../editor/useKeyboard";
import { TextView } from "../editor/view/TextView";
import { TooSoon } from "../editor/view/TooSoon";
import { GuidelinePanel } from "../guideline/GuidelinePanel";
import { Failure, Notice } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { count } from "../shell/wording";
import { Consequences } from "./Consequences";
import { Difference } from "./Difference";
import { disputed } from "./ReviewPage";
import { useConsequences } from "./useConsequences";
import { afterKey, choose, drawn, recalled, remember, type Verdicts } from "./verdicts";

const PATH = "/api/v1/projects/{project_id}/documents/{document_id}/adjudication/";
type Then = "edit" | "next" | "skip";
const nothing = () => undefined;

export function AdjudicationPage({
  projectId,
  documentId,
}: {
  projectId: number;
  documentId: number;
}) {
  const project = useProject(projectId).data;
  const { data, error, refetch } = useQuery({
    queryKey: ["adjudication", documentId],
    queryFn: () => answer(client.GET(PATH, inDocument(projectId, documentId))),
    gcTime: 0,
    staleTime: Infinity,
  });
  if (!project || !data) return error ? <Unavailable error={error} /> : <Page />;
  const home = `/projects/${projectId}`;
  return (
    <Page
      trail={[
        { title: project.name, href: home },
        { title: "Review", href: `${home}/review` },
        { title: data.name },
      ]}
    >
      <Adjudication key={data.basis} {...{ project, documentId }} work={data} onStale={refetch} />
    </Page>
  );
}

interface Props {
  project: Schema["Project"];
  documentId: number;
  work: Schema["Adjudication"];
  onStale: () => unknown;
}

function Adjudication({ project, documentId, work, onStale }: Props) {
  const { differences, sides } = work;
  const [verdicts, setVerdicts] = useState<Verdicts>(() => recalled(work));
  useEffect(() => remember(work, verdicts), [work, verdicts]);
  const [, navigate] = useLocation();
  const refresh = useRefresh(project.id);
  const home = `/projects/${project.id}`;
  const left = verdicts.choices.filter((choice) => !choice).length;
  const { lost, moved, mayBeSaved, wasHeld } = useConsequences(
    project.id,
    documentId,
    work,
    verdicts,
  );
  const [showsGuideline, setShowsGuideline] = useState(false);
  const save = useMutation({
    mutationFn: async (then: Then) => {
      if (then !== "skip" && !(await mayBeSaved())) return;
      const choices = verdicts.choices.map((x) => [...(x ?? [])]);
      const body = {
        basis: work.basis,
        choices,
        skip: then === "skip" ? work.skips[0]?.reason : undefined,
      };
      await answer(client.POST(PATH, { ...inDocument(project.id, documentId), body }));
      void refresh();
      if (then === "edit") {
        const open = openDocument(
          project.id,
          await fetchDocument({ projectId: project.id, documentId }),
        );
        open.run(reopen);
        return navigate(`${home}/documents/${documentId}`);
      }
      const next = (await disputed(project.id)).results.find(({ id }) => id !== documentId);
      navigate(next ? `${home}/adjudicate/${next.id}` : `${home}/review`);
    },
  });
  const cannotSave = left > 0 || save.isPending;
  const { ifSeen, wasTooSoon } = useGlance(() => verdicts, false);
  const finish = (then: Then) => ifSeen(() => save.mutate(then));

  useKeyboard((event) => {
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (isChord && !event.getModifierState("AltGraph")) return false;
    if (event.repeat && !event.key.startsWith("Arrow")) return false;
    const next = afterKey(verdicts, event.key, work);
    if (next) setVerdicts(next);
    else if (event.key === "*") setShowsGuideline(!showsGuideline);
    else if (event.key !== "Enter") return false;
    else if (!cannotSave) finish(event.shiftKey ? "edit" : "next");
    return true;
  });

  const state = useMemo(() => {
    const { about, fragments = [] } = differences[verdicts.at] ?? {};
    const ends = (about === "mentions" ? fragments : fragments.slice(0, 1)).flat();
    const place = [Math.min(...ends), Math.max(...ends)] as const;
    return {
      ...drawn(work, verdicts),
      scheme: project,
      cursor: ends.length ? { anchor: place, head: place } : null,
    };
  }, [project, work, differences, verdicts]);
  const colours = useMemo(
    () => new Map(project.labels.map(({ name, colour }) => [name, colour])),
    [project.labels],
  );
  return (
    <main className="editor">
      <div className="stack">
        <h1 className="unseen">{work.name}</h1>
        {work.skips.map(({ by, reason }) => (
          <Notice key={by} tone="warning">
            {by} skipped this document{reason ? `: “${reason}”` : "."}{" "}
            <button disabled={save.isPending} onClick={() => finish("skip")}>
              Skip it too
            </button>
          </Notice>
        ))}
        <TextView
          {...{ state, colours }}
          items={itemsOf(state)}
          labels={project.labels}
          isReadOnly
          hovered={null}
          onHover={nothing}
          run={nothing}
        />
        <p className="quiet small">
          {sides.join(" · ")}: {count(work.agreed.length, "mention")} in common, merged already.
          Dashed ones are still to be decided.
        </p>
      </div>
      <aside className="card">
        {showsGuideline && (
          <GuidelinePanel
            project={project}
            acceptedUnder={0}
            onClose={() => setShowsGuideline(false)}
          />
        )}
        <h2 aria-live="polite">
          {count(differences.length, "difference")}{" "}
          {left > 0 && <span className="quiet">{left} to decide</span>}
        </h2>
        {work.remarks.length > 0 && (
          <ul className="remarks small" aria-label="Questions and notes">
            {work.remarks.map(({ side, kind, text, words }, at) => (
              <li key={at} className={kind === "question" ? "notice warning" : undefined}>
                <span className="quiet">
                  {sides[side]} {kind === "question" ? "asks about" : "notes on"} “{words}”:
                </span>{" "}
                {text}
              </li>
            ))}
          </ul>
        )}
        <ul className="differences">
          {differences.map((difference, at) => (
            <Difference
              key={at}
              {...{ project, difference }}
              names={sides}
              keys={work.keys}
              isCurrent={at === verdicts.at}
              choice={verdicts.choices[at] ?? null}
              onChoice={(kept) => setVerdicts(choose(verdicts, at, kept))}
            />
          ))}
        </ul>
        <Consequences {...{ lost, moved }} />
        <div className="stack tight actions">
          {wasHeld && (
            <p role="alert" className="small">
              It is not saved yet. Choose again, or save once more to do without these.
            </p>
          )}
          <Failure error={save.error} />
          {save.error instanceof ApiError && save.error.status === 409 && (
            <button onClick={onStale}>Look at it again</button>
          )}
          <button className="primary" disabled={cannotSave} onClick={() => finish("next")}>
            Make this the reference
          </button>
          <div className="spread small">
            <button disabled={cannotSave} onClick={() => finish("edit")}>
              … and correct it in the editor
            </button>
            <Link href={`${home}/review`}>Leave it</Link>
          </div>
        </div>
        {wasTooSoon && <TooSoon />}
      </aside>
      <footer className="hints small quiet">
        {sides.map((name, side) => (
          <span key={name}>
            <kbd>{work.keys[side]}</kbd> {name}
          </span>
        ))}
        <span>
          <kbd>+</kbd> take all
        </span>
        <span>
          <kbd>0</kbd> take none
        </span>
        <span>
          <kbd>↑ ↓</kbd> move
        </span>
        <span>
          <kbd>Enter</kbd> save and go on
        </span>
        <span>
          <kbd>Shift+Enter</kbd> save and correct
        </span>
        <span>
          <kbd>*</kbd> guideline
        </span>
      </footer>
    </main>
  );
}
