/** Suggested details follow a person's corrections, and leave alone what they may have checked. */
import type { Command } from "./commands";
import { signature, type SuggestedDetail } from "./state";

/**
 * Takes from `latest` all details of the `fresh` mentions, given by signature. Another mention
 * takes only its links, and only if one of them points at a fresh mention or at one that is gone.
 */
export const follow =
  (
    latest: readonly SuggestedDetail[],
    fresh: ReadonlySet<string>,
    gone: ReadonlySet<string>,
  ): Command =>
  (state) => {
    const { text, suggestedDetails: old } = state;
    const sourceOf = ({ mention }: SuggestedDetail) => signature(text, mention);
    const pointing = (details: readonly SuggestedDetail[], at: ReadonlySet<string>) =>
      details.filter(({ target }) => target && at.has(signature(text, target))).map(sourceOf);
    const relinked = new Set([...pointing(latest, fresh), ...pointing(old, gone)]);
    const isRenewed = (x: SuggestedDetail) =>
      fresh.has(sourceOf(x)) ||
      (relinked.has(sourceOf(x)) && x.kind !== "attribute" && x.kind !== "code");
    const [kept, taken] = [old.filter((x) => !isRenewed(x)), latest.filter(isRenewed)];
    if (kept.length === old.length && !taken.length) return state;
    return { ...state, suggestedDetails: [...kept, ...taken] };
  };
