/** A search, as the page's address has it and as the API takes it. */
import { useLocation, useSearchParams } from "wouter";
import { useLocationProperty } from "wouter/use-browser-location";
import type { Schema } from "../api/client";

const NO_SEARCH = {
  phrase: "",
  kind: "",
  /** "mentions", or "" for the texts. */
  among: "",
  /** A name. */
  label: "",
  /** A type's id, with "=" and a value or after "!" for its lack. */
  attribute: "",
  /** A terminology's name, with ":" and a code or after "!" for its lack. */
  code: "",
  /** "any", "relation:" and an id, or "role:" and a name. After "!" it is their lack. */
  link: "",
};
export type Search = typeof NO_SEARCH;

const LONGEST_IN_A_QUERY = 300; // a longer list goes in the hash, since proxies refuse long queries

export function useSearchAddress() {
  const [[path, navigate], [query]] = [useLocation(), useSearchParams()];
  const address = new URLSearchParams(query);
  const hash = useLocationProperty(() => location.hash);
  for (const [name, value] of new URLSearchParams(hash.slice(1))) address.set(name, value);
  const change = (changes: Record<string, string>, replace = true) => {
    const entries = Object.entries({ ...Object.fromEntries(address), ...changes });
    const part = (isLong: boolean) =>
      new URLSearchParams(entries.filter(([, x]) => x && x.length > LONGEST_IN_A_QUERY === isLong));
    navigate(`${path}?${part(false)}#${part(true)}`.replace(/#$/, ""), { replace });
  };
  const given = Object.keys(NO_SEARCH).map((name) => [name, address.get(name) ?? ""]);
  return { address, search: Object.fromEntries(given) as Search, change };
}

export const kindOf = ({ kind }: Search) =>
  kind === "list" || kind === "pattern" ? kind : "words";

/** Whether it says the lack, and what stands before and after the separator. */
export function parts(filter: string, separator: string) {
  const [head = "", ...rest] = filter.replace(/^!/, "").split(separator);
  return [filter.startsWith("!"), head, rest.length ? rest.join(separator) : undefined] as const;
}

export function mentionQuery(search: Search, label?: number): Schema["MentionQueryRequest"] {
  const [lacks_attribute, attribute, attribute_value] = parts(search.attribute, "=");
  const [lacks_code, terminology, code] = parts(search.code, ":");
  const [lacksLink, link, type] = parts(search.link, ":");
  return {
    phrase: search.phrase,
    kind: kindOf(search),
    label,
    ...(attribute && { attribute: Number(attribute), attribute_value, lacks_attribute }),
    ...(search.code && { terminology: terminology || undefined, code, lacks_code }),
    ...(link && { is_linked: !lacksLink }),
    ...(link === "relation" && { relation: Number(type) }),
    ...(link === "role" && { role: type }),
  };
}
