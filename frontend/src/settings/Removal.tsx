/** Merging or deleting a part of the scheme. Each first counts what it would touch. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Confirm } from "../shell/Confirm";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";

type Usage = Schema["Usage"];

export interface Heir {
  name: string;
  merge: () => Promise<unknown>;
  /** If the count depends on which is chosen. */
  usage?: () => Promise<Usage>;
}

interface Props {
  projectId: number;
  /** Such as "label". */
  noun: string;
  name: string;
  usage: () => Promise<Usage>;
  /** What it can be merged into. */
  heirs: Heir[];
  /** Absent if it can't be deleted. */
  remove?: () => Promise<unknown>;
  /** What else a deletion does. */
  besides?: string;
  conflicts?: (amount: number, heir: string) => string;
}

export function Removal(props: Props) {
  const { noun, name, heirs, remove } = props;
  const [asked, setAsked] = useState<"Merge" | "Delete">();
  const button = (verb: "Merge" | "Delete", isPossible: boolean) => (
    <button
      type="button"
      className={isPossible ? "plain" : "plain absent"}
      aria-label={`${verb} the ${noun} ${name}`}
      onClick={() => setAsked(verb)}
    >
      {verb}…
    </button>
  );
  return (
    <div className="removal">
      {button("Merge", heirs.length > 0)}
      {button("Delete", !!remove)}
      {asked && <Question {...props} verb={asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}

function Question(props: Props & { verb: "Merge" | "Delete"; onClose: () => void }) {
  const { projectId, noun, name, heirs, besides, conflicts, verb, onClose } = props;
  const [into, setInto] = useState("");
  const heir = heirs.find((one) => one.name === into);
  const usage = useQuery({
    // Not under the project's id: after the change there is nothing left to count.
    queryKey: ["usage", projectId, noun, name, heir?.usage && into],
    queryFn: heir?.usage ?? props.usage,
    gcTime: 0,
    retry: false,
  });
  const refresh = useRefresh(projectId);
  const act = verb === "Merge" ? heir?.merge : props.remove;
  const counted = usage.data;
  return (
    <Confirm
      title={`${verb} the ${noun} “${name}”?`}
      verb={verb}
      isReady={!!act && !!counted}
      act={async () => act?.().then(refresh)}
      onClose={onClose}
    >
      {verb === "Merge" && (
        <label>
          Into
          <select data-first value={into} onChange={(event) => setInto(event.target.value)}>
            <option value="">Choose one</option>
            {heirs.map((one) => (
              <option key={one.name}>{one.name}</option>
            ))}
          </select>
        </label>
      )}
      <Failure error={usage.error} />
      {usage.isPending && <p className="quiet">Counting…</p>}
      {counted?.annotations === 0 && <p>No annotation uses it.</p>}
      {!!counted?.annotations && (
        <p>
          This {verb === "Merge" ? "changes" : "removes"}{" "}
          <strong>
            {count(counted.annotations, "annotation")} in {count(counted.documents, "document")}
          </strong>
          , in everyone’s work. {verb === "Delete" && besides} It can’t be undone.
        </p>
      )}
      {verb === "Delete" && !!counted?.details && (
        <Notice tone="warning">
          It also removes {count(counted.details, "detail")}: their attributes, codes, notes and
          events, and the links and arguments that start or end at them.
        </Notice>
      )}
      {!!counted?.conflicts && (
        <Notice tone="warning">{conflicts?.(counted.conflicts, into)}</Notice>
      )}
      {verb === "Delete" && !!counted?.reopened && (
        <Notice tone="warning">
          {count(counted.reopened, "accepted document")} would have no mention left, and will be
          reopened.
        </Notice>
      )}
    </Confirm>
  );
}

export function withAQuestion(amount: number, heir: string): string {
  const each = `Each keeps what “${heir}” says, and gets a question in Flags that names the other.`;
  return `The two disagree on ${count(amount, "mention")}. ${each}`;
}
