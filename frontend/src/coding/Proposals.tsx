/** The codes that are proposed for uncoded phrases: one in each row, or all that are likely enough. */
import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { answer, client, type Schema } from "../api/client";
import { isDoubtful } from "../editor/items";
import { outbox } from "../editor/saving/delivery";
import { lastPress } from "../shell/presses";
import { count } from "../shell/wording";
import type { ListProps } from "./CodingPage";
import { usePageKeys } from "./usePageKeys";

const AT_ONCE = 500; // phrases that the server ranks
const TYPING_MS = 400;
const THRESHOLDS = [90, 80, 70, 60, 50];
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const percent = ({ confidence }: Schema["Proposal"]) => Math.floor(100 * confidence);

/** Those of the stretch of phrases in which the one at `position` is. */
export function useProposals({ projectId, binding }: ListProps, search: string, position: number) {
  const offset = position - (position % AT_ONCE);
  return useQuery({
    queryKey: [projectId, "proposals", binding.id, search, offset],
    queryFn: async ({ signal }) => {
      await outbox.emptied();
      if (search) await new Promise((done) => setTimeout(done, TYPING_MS));
      return answer(
        client.GET("/api/v1/projects/{project_id}/bindings/{binding_id}/proposals/", {
          signal,
          params: {
            path: { project_id: projectId, binding_id: binding.id },
            query: { search, offset },
          },
        }),
      );
    },
  });
}

/** The arrows move between the rows' first buttons, and the focus stays in place when a row goes. */
export function useRowKeys() {
  const list = useRef<HTMLUListElement>(null);
  const place = useRef(-1);
  const buttons = () =>
    [...(list.current?.children ?? [])].map((row) =>
      row.querySelector<HTMLElement>(".row-actions button"),
    );
  useLayoutEffect(() => {
    const all = buttons();
    if (place.current >= 0 && document.activeElement === document.body)
      all[Math.min(place.current, all.length - 1)]?.focus();
  });
  usePageKeys(({ key }) => {
    const isEntering = key in STEPS && !list.current?.contains(document.activeElement);
    if (isEntering) buttons()[0]?.focus();
    return isEntering;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const all = buttons();
    const at = all.findIndex((x) => x?.closest("li")?.contains(document.activeElement));
    const step = STEPS[event.key];
    place.current = at;
    if (step) all[at + step]?.focus();
    else if (event.key === "#")
      all[at]?.parentElement?.querySelector<HTMLElement>("button:last-child")?.click();
    else if (event.key !== "Enter" || !lastPress().isDouble) return;
    event.preventDefault();
  };
  return { ref: list, onKeyDown };
}

export function Proposed({ proposal }: { proposal: Schema["Proposal"] }) {
  const isUnsure = isDoubtful(proposal);
  return (
    <p className="small proposed">
      <em className={isUnsure ? "unsure" : ""}>
        {proposal.codes.map(({ term }) => term).join(" + ")}
        {isUnsure ? "??" : "?"}
      </em>{" "}
      <span className="quiet">
        {proposal.codes.map(({ code }) => code).join(" + ")}, {percent(proposal)}% likely
      </span>
    </p>
  );
}

type AllProps = Pick<ListProps, "isBusy" | "onTake"> & { proposals: Schema["Proposal"][] };

export function TakeAll({ proposals, isBusy, onTake }: AllProps) {
  const [least, setLeast] = useState(THRESHOLDS[0] ?? 0);
  const likely = proposals.filter((x) => percent(x) >= least);
  const mentions = likely.reduce((sum, x) => sum + x.mentions, 0);
  return (
    <div className="spread small">
      <span className="quiet">
        <kbd>↑ ↓</kbd> move <kbd>Enter</kbd> take <kbd>#</kbd> choose another
      </span>
      <div className="wrap">
        <select
          className="fitted"
          aria-label="Least confidence"
          value={least}
          onChange={({ target }) => setLeast(Number(target.value))}
        >
          {THRESHOLDS.map((x) => (
            <option key={x} value={x}>
              At least {x}% likely
            </option>
          ))}
        </select>
        <button
          className="primary"
          disabled={isBusy || !likely.length}
          onClick={() => onTake(likely)}
        >
          {likely.length
            ? `Take ${count(likely.length, "proposal")}, for ${count(mentions, "mention")}`
            : "None is so likely"}
        </button>
      </div>
    </div>
  );
}
