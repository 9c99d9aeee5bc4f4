/** One place where people differ, with a button for each way to settle it. */
import { type ReactNode, useEffect, useRef } from "react";
import type { Schema } from "../api/client";
import { Findings, Subject } from "./Findings";

interface Props {
  project: Schema["Project"];
  difference: Schema["Difference"];
  names: string[];
  keys: string[];
  isCurrent: boolean;
  choice: readonly number[] | null;
  onChoice: (sides: number[]) => void;
}

export function Difference({
  project,
  difference,
  names,
  keys,
  isCurrent,
  choice,
  onChoice,
}: Props) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  const { sides: findings, values } = difference;
  const hasEachSome = findings.every((own, side) => own.length || values[side]?.length);
  const option = (key: string, sides: number[], shown: ReactNode) => (
    <button
      key={key}
      aria-pressed={choice?.join() === sides.join()}
      onClick={() => onChoice(sides)}
    >
      <kbd>{key}</kbd> {shown}
    </button>
  );
  return (
    <li ref={row} className="stack tight small" aria-current={isCurrent}>
      <Subject difference={difference} />
      {difference.sides.map((_, side) =>
        option(
          keys[side] ?? "",
          [side],
          <span>
            <span className="quiet">{names[side]}: </span>
            <Findings {...{ project, difference, side }} />
          </span>,
        ),
      )}
      {(hasEachSome || names.length > 2 || (choice && choice.length !== 1)) && (
        <div className="wrap">
          {!difference.conflicts.length &&
            option("+", [...names.keys()], names.length === 2 ? "Both" : "All")}
          {option("0", [], names.length === 2 ? "Neither" : "None")}
          {difference.conflicts.length > 0 && difference.about !== "field" && (
            <span className="quiet">{difference.conflicts[0]} can have only one value.</span>
          )}
        </div>
      )}
    </li>
  );
}
