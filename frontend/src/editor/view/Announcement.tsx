/** Says to a screen reader what the keys have just reached. */
import { codesOf } from "../codes";
import { selectionOf } from "../cursor";
import { inWords } from "../fragments";
import type { Item, State } from "../state";
import { kindOf } from "./Entry";

export function Announcement({ state, item }: { state: State; item: Item | undefined }) {
  const said = state.cursor
    ? ["Selected", inWords(state.text, [selectionOf(state.cursor)])]
    : item && [
        kindOf(item).name,
        inWords(state.text, item.fragments),
        item.label,
        item.attributes,
        item.targets,
        item.lacks && `needs ${item.lacks}`,
        ...codesOf(item).map(({ name, term }) => term || name),
      ];
  return (
    <p className="unseen" aria-live="polite">
      {said?.filter(Boolean).join(", ")}
    </p>
  );
}
