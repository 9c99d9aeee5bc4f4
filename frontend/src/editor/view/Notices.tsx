/** What has just happened that the text doesn't show. */
import { Notice } from "../../shell/Notice";
import { count } from "../../shell/wording";
import { lostLinks } from "../links";
import { lostByRelabelling } from "../relabelling";
import { lackingIn } from "../required";
import type { News } from "../saving/openDocument";
import type { State } from "../state";

interface Props {
  state: State;
  /** Accepting the document was turned down, for what it lacked. */
  wasHeld: boolean;
  elsewhere: News["elsewhere"];
  isWaiting: boolean;
}

export function Notices({ state, wasHeld, elsewhere, isWaiting }: Props) {
  const lost = lostLinks(state);
  const misfits = lostByRelabelling(state);
  const { fields, items } = wasHeld ? lackingIn(state) : { fields: [], items: [] };
  const lacking = [...fields, ...new Set(items.flatMap(({ lacks }) => lacks))];
  return (
    <>
      {elsewhere === "changed" && <Notice>This shows changes that were made elsewhere.</Notice>}
      {elsewhere === "merged" && (
        <Notice tone="warning">
          This document was also changed elsewhere, and the two are merged. Where they disagreed, a
          mention is flagged ⚑.
        </Notice>
      )}
      {lost.length > 0 && (
        <Notice tone="warning">
          {count(lost.length, "link")} went with that: {[...new Set(lost)].join(", ")}. Undo brings
          all back.
        </Notice>
      )}
      {misfits.length > 0 && (
        <Notice tone="warning">
          Removed, since the scheme does not allow it with the new label: {misfits.join(", ")}. Undo
          brings all back.
        </Notice>
      )}
      {lacking.length > 0 && (
        <Notice tone="warning">
          Not accepted yet. Required, and missing in {count(fields.length + items.length, "place")}:{" "}
          {lacking.join(", ")}. Enter goes to the next.
        </Notice>
      )}
      {isWaiting && <Notice>The next document opens once the server has answered.</Notice>}
    </>
  );
}
