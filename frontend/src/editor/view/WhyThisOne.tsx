/** Why the queue chose this document, and why it may have no suggestions. */
import type { Schema } from "../../api/client";

export function WhyThisOne({ document }: { document: Schema["Document"] }) {
  const said = [
    document.reason && `Why this one: ${document.reason}.`,
    document.suggestions_state === "blind" &&
      (document.split === "holdout"
        ? "It comes without suggestions, because it is one of the documents that they are scored on."
        : "It comes without suggestions, which would only repeat a colleague’s work."),
  ].filter(Boolean);
  return said.length > 0 && <p className="quiet small breakable">{said.join(" ")}</p>;
}
