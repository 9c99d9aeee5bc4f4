/** What an edit keeps of the state that it was made on, so that it can be merged later. */
import { spanOf } from "../opening";
import { allowedFor, hasRole } from "../scheme";
import { type Detail, type Mention, signature, type State } from "../state";
import type { Operation } from "./operations";

/** What its operations concern, as it was before them. */
export interface Base {
  mentions: Record<string, Mention>;
  details: Record<string, Detail>;
  /** The signatures that had been decided. */
  decided: string[];
  nextNumber: number;
  /** The arguments that the edit gives to roles that don't repeat. */
  soleArguments?: Detail[];
  /** The defaults of the attributes that the edit sets or removes. They name no mention. */
  defaults?: Detail[];
  /** If the edit sets details, the keys of the rejections that there were. */
  rejected?: string[];
}

/** A detail as an operation has it. With no value, it is removed. */
export type Said = Omit<Detail, "value"> & { value: string | null };

export const saidIn = (operations: Operation[]): Said[] =>
  operations.flatMap((x) => (x.kind === "set_detail" ? [x.detail] : []));

export const isSet = (detail: Said): detail is Detail => detail.value !== null;

export function baseOf({ text, work, nextNumber, scheme }: State, operations: Operation[]): Base {
  const base: Base = { mentions: {}, details: {}, decided: [], nextNumber };
  const ids = new Set<string>();
  for (const operation of operations) {
    if ("id" in operation) ids.add(operation.id);
    if (operation.kind === "decide") {
      const key = signature(text, spanOf(operation));
      if (work.decisions.has(key)) base.decided.push(key);
    }
    if (operation.kind === "set_detail") {
      ids.add(operation.detail.mention).add(operation.detail.other);
    }
  }
  const concerned = new Set(ids);
  const groups = new Set(saidIn(operations).flatMap(({ group }) => group ?? []));
  for (const [key, detail] of work.details) {
    const { mention, other, group = 0 } = detail;
    if (!concerned.has(mention) && !(other && concerned.has(other)) && !groups.has(group)) continue;
    base.details[key] = detail;
    ids.add(detail.mention).add(detail.other);
  }
  // A merge of labels may make one mention of those that have the same words.
  const removed = new Set(operations.flatMap((x) => (x.kind === "remove" ? [x.id] : [])));
  const words = new Set(
    work.mentions.flatMap((x) => (removed.has(x.id) ? [x.fragments.join()] : [])),
  );
  for (const mention of work.mentions) {
    if (ids.has(mention.id) || (words.size && words.has(mention.fragments.join())))
      base.mentions[mention.id] = mention;
  }
  const labels = new Map(Object.values(base.mentions).map(({ id, label }) => [id, label]));
  for (const x of operations)
    if (x.kind === "add" || x.kind === "change") labels.set(x.id, x.label);
  const isSole = (detail: Detail) =>
    detail.kind === "argument" &&
    allowedFor(scheme, labels.get(detail.mention) ?? "").roles?.some(
      (role) => hasRole(detail, role) && !role.is_repeated,
    );
  const said = saidIn(operations);
  const defaults = scheme.attributes.flatMap(({ name, default: value }): Detail[] =>
    value !== null && said.some((x) => x.kind === "attribute" && x.name === name)
      ? [{ kind: "attribute", mention: "", name, other: "", value }]
      : [],
  );
  if (said.length) base.rejected = [...work.rejections.keys()];
  return { ...base, defaults, soleArguments: said.filter(isSet).filter(isSole) };
}
