/** A place in a document as the hash of its address: #T3 for a mention, #120-131 for offsets. */
import type { Command } from "./commands";
import { focusOn } from "./focus";
import type { Fragment } from "./fragments";
import { itemsOf } from "./items";
import type { Item } from "./state";

export function hashOf(item: Item | undefined): string {
  return item ? `#${encodeURIComponent(item.mention?.id ?? item.place.join("-"))}` : "";
}

/** Words that no mention has are selected. */
export const goTo =
  (hash: string): Command =>
  (state) => {
    const items = itemsOf(state);
    const item =
      items.find((candidate) => hashOf(candidate) === hash) ??
      items.find(({ place }) => `#${place.join("-")}` === hash);
    if (item) return focusOn(item.key)(state);
    const [, start = 0, end = 0] = /^#(\d+)-(\d+)$/.exec(hash)?.map(Number) ?? [];
    const place: Fragment = [start, end];
    const isInText = start < end && end <= state.text.length;
    return isInText ? { ...state, focus: null, cursor: { anchor: place, head: place } } : state;
  };
