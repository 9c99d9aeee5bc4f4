/** What has just happened that the text doesn't show. */
import type { Schema } from "../../api/client";
import { Notice } from "../../shell/Notice";
import { count } from "../../shell/wording";
import { lostLinks } from "../links";
import type { News } from "../saving/openDocument";
import type { State } from "../state";

interface Props {
  state: State;
  links: Schema["Link"][];
  elsewhere: News["elsewhere"];
  isWaiting: boolean;
}

export function Notices({ state, links, elsewhere, isWaiting }: Props) {
  const lost = lostLinks(state, links);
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
      {isWaiting && <Notice>The next document opens once the server has answered.</Notice>}
    </>
  );
}
