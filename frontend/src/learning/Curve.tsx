/** Each version's F1 on the holdout, against the words that it trained on. */
import type { Schema } from "../api/client";
import { count } from "../shell/wording";

type Point = Schema["Point"];

const [LEFT, RIGHT, TOP, BOTTOM] = [34, 690, 10, 200];
const SERIES = {
  all: ({ f1 }: Point) => f1,
  discontinuous: ({ discontinuous_f1 }: Point) => discontinuous_f1,
};

/** Round numbers from 0 to at least `most`. */
function ticks(most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = unit * ([1, 2, 5].find((times) => 5 * times * unit >= most) ?? 10);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, at) => at * step);
}

export function Curve({ points }: { points: Point[] }) {
  const marks = ticks(Math.max(1000, ...points.map(({ words }) => words)));
  const x = (words: number) => LEFT + ((RIGHT - LEFT) * words) / (marks.at(-1) ?? 1);
  const y = (f1: number) => BOTTOM - ((BOTTOM - TOP) * f1) / 100;
  const used = points.filter((point) => point.was_promoted);
  const said = used.map(({ f1, words }) => `${Math.round(f1)} at ${count(words, "word")}`);
  return (
    <figure className="curve">
      <svg viewBox="0 0 720 240" role="img" aria-label={`Learning curve. Score ${said.join(", ")}`}>
        {[0, 25, 50, 75, 100].map((f1) => (
          <g key={f1}>
            <line x1={LEFT} x2={RIGHT} y1={y(f1)} y2={y(f1)} />
            <text x={LEFT - 8} y={y(f1) + 4} textAnchor="end">
              {f1}
            </text>
          </g>
        ))}
        {marks.map((words) => (
          <text key={words} x={x(words)} y={BOTTOM + 18} textAnchor="middle">
            {words.toLocaleString("en")}
          </text>
        ))}
        <text x={(LEFT + RIGHT) / 2} y={BOTTOM + 36} textAnchor="middle">
          Words of accepted documents that the model learned from
        </text>
        {Object.entries(SERIES).map(([name, score]) => {
          const drawn = points.flatMap((point) => {
            const f1 = score(point);
            return f1 === null ? [] : [{ ...point, f1, cx: x(point.words), cy: y(f1) }];
          });
          const line = drawn.filter((point) => point.was_promoted).map((p) => `${p.cx},${p.cy}`);
          return (
            <g key={name} className={name}>
              <polyline points={line.join(" ")} />
              {drawn.map(({ number, f1, cx, cy, was_promoted, holdout_mentions }) => (
                <circle key={number} {...{ cx, cy }} r={4} className={was_promoted ? "" : "hollow"}>
                  <title>
                    {`Version ${number}: about ${Math.round(f1)}, tested on ${count(holdout_mentions, "mention")}.`}
                  </title>
                </circle>
              ))}
            </g>
          );
        })}
      </svg>
      <figcaption className="quiet small">
        The score out of 100 on <span className="all">all mentions</span> and on{" "}
        <span className="discontinuous">those with gaps</span>, for each version of the model.
        Hollow points are versions that scored worse and were not used. Early points rest on few
        documents, and jump about.
      </figcaption>
    </figure>
  );
}
