/**
 * An edit that has waited while the scheme changed, in today's names.
 *
 * If `Neg` has become `Negated`, the saved work has only the new name. An edit that switches `Neg`
 * off would find nothing there to remove, so it is translated first, and so is its base.
 */
import type { Schema } from "../../api/client";
import { type Detail, detailKey } from "../state";
import type { Base } from "./base";
import type { Operation } from "./operations";

export type Names = Schema["Names"];
type DetailName = Names["details"][number];
type Named = Omit<DetailName, "trigger"> & { mention?: string };

interface Made {
  operations: Operation[];
  base: Base;
}

const UNTYPED: readonly string[] = ["note", "question", "code", "event"];

/** `ask` answers with the same lists in today's names. */
export async function inTodaysNames(made: Made, ask: (names: Names) => Promise<Names>) {
  const [labels, details] = [new Map<string, string>(), new Map<string, DetailName>()];
  const translated = () =>
    renamed(
      made,
      (label) => lookUp(labels, label, label),
      (detail) => lookUp(details, JSON.stringify(detail), detail),
    );
  translated(); // which collects the names
  const todays = await ask({ labels: [...labels.values()], details: [...details.values()] });
  fill(labels, todays.labels);
  fill(details, todays.details);
  return translated();
}

function lookUp<T>(known: Map<string, T>, key: string, otherwise: T): T {
  if (!known.has(key)) known.set(key, otherwise);
  return known.get(key) ?? otherwise;
}

function fill<T>(known: Map<string, T>, values: readonly T[]) {
  [...known].forEach(([key, old], at) => known.set(key, values[at] ?? old));
}

function renamed(
  { operations, base }: Made,
  labelFor: (label: string) => string,
  nameFor: (detail: DetailName) => DetailName,
): Made {
  const drawn = operations.flatMap((x) => (x.kind === "add" ? [x] : []));
  const labels = new Map([...drawn, ...Object.values(base.mentions)].map((x) => [x.id, x.label]));
  const relabelled = <T extends { label: string }>(x: T): T => ({ ...x, label: labelFor(x.label) });
  const todays = <T extends Named>(x: T): T => {
    if (UNTYPED.includes(x.kind)) return x;
    const trigger = x.kind === "argument" ? (labels.get(x.mention ?? "") ?? "") : "";
    const { name, value } = nameFor({ kind: x.kind, name: x.name, value: x.value, trigger });
    return { ...x, name, value };
  };
  // Of details that a merge has made one, that of the type which stays counts, as on the server.
  const byKey = (details: Iterable<Detail>) => {
    const found = new Map<string, Detail>();
    for (const old of details) {
      const detail = todays(old);
      const key = detailKey(detail);
      if (!found.has(key) || key === detailKey(old)) found.set(key, detail);
    }
    return found;
  };
  const [before, after] = [byKey(Object.values(base.details)), byKey(leftBy(operations, base))];
  const spans = new Set(
    operations.flatMap((x) =>
      x.kind === "change" ? [[labelFor(x.label), x.fragments].join()] : [],
    ),
  );
  const translated = (operation: Operation): Operation[] => {
    if (operation.kind === "reject_detail")
      return [{ ...operation, about: todays(operation.about) }];
    if (operation.kind === "set_detail") {
      const detail = todays(operation.detail);
      // One of two that have become one is removed, and the other stays.
      const left = detail.value === null && after.get(detailKey(detail));
      if (!left) return [{ ...operation, detail }];
      return left.value === before.get(detailKey(left))?.value
        ? []
        : [{ ...operation, detail: left }];
    }
    if (!("label" in operation)) return [operation];
    const now = relabelled(operation);
    // A change from one label to another says nothing against the first, once the two are merged.
    const isMoot =
      now.kind === "decide" &&
      now.verdict === "changed" &&
      spans.has([now.label, now.fragments].join());
    return isMoot ? [] : [now];
  };
  return {
    operations: operations.flatMap(translated),
    base: {
      ...base,
      mentions: Object.fromEntries(Object.values(base.mentions).map((x) => [x.id, relabelled(x)])),
      details: Object.fromEntries(before),
      defaults: base.defaults?.map(todays),
      soleArguments: base.soleArguments?.map(todays),
      // A signature is a label, a blank, and offsets.
      decided: base.decided.map((key) => key.replace(/^.*(?= )/, (label) => labelFor(label))),
    },
  };
}

/** The base's details after the edit. */
function leftBy(operations: Operation[], base: Base): Iterable<Detail> {
  const details = new Map(Object.entries(base.details));
  for (const operation of operations) {
    if (operation.kind !== "set_detail") continue;
    const { detail } = operation;
    if (detail.value === null) details.delete(detailKey(detail));
    else details.set(detailKey(detail), { ...detail, value: detail.value });
  }
  return details.values();
}
