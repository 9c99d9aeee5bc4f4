/** One place where people differ, with a button for each way to settle it. */
import { type ReactNode, useEffect, useRef } from "react";
import type { Schema } from "../api/client";
import { Findings } from "./Findings";

interface Props {
  project: Schema["Project"];
  difference: Schema["Difference"];
  names: string[];
  isCurrent: boolean;
  choice: readonly number[] | null;
  onChoice: (sides: number[]) => void;
}

export function Difference({ project, difference, names, isCurrent, choice, onChoice }: Props) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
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
      {difference.sides.map((readings, side) =>
        option(
          String(side + 1),
          [side],
          <span>
            <span className="quiet">{names[side]}: </span>
            <Findings {...{ project, readings }} />
          </span>,
        ),
      )}
      {(difference.sides.every((readings) => readings.length) ||
        names.length > 2 ||
        (choice && choice.length !== 1)) && (
        <div className="wrap">
          {option("+", [...names.keys()], names.length === 2 ? "Both" : "All")}
          {option("0", [], names.length === 2 ? "Neither" : "None")}
        </div>
      )}
    </li>
  );
}
