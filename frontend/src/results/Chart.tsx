/** The table's largest rows as bars. It needs no style sheet, so that its download looks the same. */
import { useRef } from "react";
import type { Schema } from "../api/client";
import { saveFile } from "../shell/saving";
import type { Measure } from "./question";

interface Props {
  table: Schema["ResultTable"];
  measure: Measure;
  label?: string;
  /** The project's. */
  name: string;
}

const COLOURS = ["#1f8a82", "#e08a1e", "#6f63d2", "#c2527d"];
const [WIDTH, LONGEST, LINE, GAP] = [300, 215, 17, 9];

const cut = (text: string, most: number) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

export function Chart({ table, measure, label, name }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const columns = table.columns.filter((x) => !x.is_gap).slice(0, COLOURS.length);
  const rows = table.rows.filter((x) => !x.is_gap).slice(0, columns.length > 2 ? 8 : 12);
  if (!rows.length) return null;
  const barsOf = (row: Schema["ResultRow"]) =>
    (columns.length ? row.cells.slice(0, columns.length) : [row.total]).map(
      (counts) => [counts[measure], counts[`suggested_${measure}`]] as const,
    );
  const scale = LONGEST / Math.max(1, ...rows.flatMap(barsOf).map(([own, more]) => own + more));
  const legend = columns.map(({ title }, at) => ({ title, fill: COLOURS[at] }));
  if (table.total.suggested_mentions) legend.push({ title: "Suggested, unchecked", fill: "none" });
  const [bar, top] = [columns.length > 1 ? 11 : 14, 28 + legend.length * LINE];
  const step = LINE + Math.max(columns.length, 1) * (bar + 1) + GAP;
  const what = `${measure === "mentions" ? "Mentions" : "Documents"}${label ? `: ${label}` : ""}`;
  const download = () => {
    const content = svg.current ? new XMLSerializer().serializeToString(svg.current) : "";
    saveFile(new Blob([content], { type: "image/svg+xml" }), `${name} chart.svg`);
  };
  return (
    <section className="card stack" aria-label="Chart">
      <svg
        ref={svg}
        role="img"
        aria-label={`${what}, for the first ${rows.length} rows of the table`}
        viewBox={`0 0 ${WIDTH} ${top + rows.length * step}`}
        fontFamily="system-ui, Arial, sans-serif"
        fontSize={13}
        fill="currentColor"
      >
        <text y={14} fontWeight={600} fontSize={15}>
          {cut(what, 33)}
        </text>
        {legend.map(({ title, fill }, at) => (
          <g key={at} transform={`translate(1 ${25 + at * LINE})`}>
            <rect width={11} height={11} fill={fill} {...(fill === "none" && dashed("gray"))} />
            <text x={17} y={10}>
              {cut(title, 38)}
            </text>
          </g>
        ))}
        {rows.map((row, at) => (
          <g key={row.key} transform={`translate(1 ${top + at * step})`}>
            <text y={LINE - 4}>{cut(row.title, 41)}</text>
            {barsOf(row).map(([own, more], column) => (
              <g key={column} transform={`translate(0 ${LINE + column * (bar + 1)})`}>
                <rect width={own * scale} height={bar} fill={COLOURS[column]} />
                {more > 0 && (
                  <rect
                    x={own * scale}
                    width={more * scale}
                    height={bar}
                    fill="none"
                    {...dashed(COLOURS[column])}
                  />
                )}
                <text x={(own + more) * scale + 4} y={bar - 1.5} fontSize={11}>
                  {`${own.toLocaleString("en")}${more ? ` +${more.toLocaleString("en")}` : ""}`}
                </text>
              </g>
            ))}
          </g>
        ))}
      </svg>
      <button className="small" onClick={download}>
        Download the chart
      </button>
    </section>
  );
}

const dashed = (stroke?: string) => ({ stroke, strokeDasharray: "3 2" });
