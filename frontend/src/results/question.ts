/** What a table counts, as the page's address has it and as the API takes it. */
import type { Schema } from "../api/client";

export type Axis = Schema["AxisRequest"];
export type Question = Omit<Schema["TableFileRequest"], "format">;
export type Measure = Schema["MeasureEnum"];

export const MEANINGS = {
  negated: "Negated",
  hypothetical: "Hypothetical",
  someone_elses: "Someone else’s",
  uncertain: "Uncertain",
  historical: "Historical",
} as const;
export const USUALLY_LEFT_OUT = "negated hypothetical someone_elses";

/** A part of the address, which someone may have cut off. The server checks what it says. */
export function parsed<T>(text: string | null): Partial<T> {
  try {
    return { ...(JSON.parse(text ?? "") as T) };
  } catch {
    return {};
  }
}

function axisIn(text: string | null): Axis | undefined {
  const { kind, ...rest } = parsed<Axis>(text);
  return kind && { kind, ...rest };
}

/** A terminology's concepts, as a table first shows them. */
export function conceptAxis(project: Schema["Project"], name: string, label?: number): Axis {
  const bindings = project.labels.flatMap((x) => ((label ?? x.id) === x.id ? x.bindings : []));
  const [first, ...others] = bindings.filter((x) => x.terminology.name === name);
  if (first?.terminology.kind === "MedDRA") return { kind: "concept", name, level: "PT" };
  const isShared = others.every(({ branch }) => branch === first?.branch);
  return { kind: "concept", name, top: isShared ? first?.branch : "" };
}

/** Where the address is silent, it counts the label that is coded, or else one that links begin at. */
export function questionIn(address: URLSearchParams, project: Schema["Project"]): Question {
  const likeliest =
    project.labels.find(({ bindings }) => bindings.length) ??
    project.labels.find(({ name }) => project.relations[0]?.sources[0] === name);
  const named = project.labels.find(({ name }) => name === address.get("label"));
  const label = address.has("label") ? named : likeliest;
  const bound = label?.bindings[0]?.terminology.name;
  const leftOut = (address.get("without") ?? USUALLY_LEFT_OUT).split(" ");
  return {
    label: label?.id,
    rows:
      axisIn(address.get("rows")) ??
      (bound ? conceptAxis(project, bound, label.id) : { kind: "words" }),
    columns: axisIn(address.get("columns")),
    left_out: (Object.keys(MEANINGS) as Schema["Meaning"][]).filter((x) => leftOut.includes(x)),
    with_suggestions: address.get("suggestions") === "yes",
    measure: address.get("measure") === "documents" ? "documents" : "mentions",
  };
}
