/** The fields of a document. As the target of a link, a field has the key `field:NAME`. */
import { detailKey, type State } from "./state";

const PREFIX = "field:";

export const fieldKey = (name: string) => PREFIX + name;

/** The name of the field that has this key, if any has. */
export const fieldIn = ({ scheme }: Pick<State, "scheme">, key: string) =>
  scheme.document_fields.find(({ name }) => fieldKey(name) === key)?.name;

/** A person's, or else the metadata's. */
export function fieldValue({ work, filled }: Pick<State, "work" | "filled">, name: string): string {
  const own = work.details.get(detailKey({ kind: "field", mention: "", name, other: "" }));
  return own?.value ?? (Object.hasOwn(filled, name) ? (filled[name] ?? "") : "");
}
