/** Which of a mention's words a further conjunct shares: "pain in hip" + "knee" → "pain in … knee". */
import { type Characters, type Fragment, tidy } from "../fragments";
import { type Conventions, costOfSharing, NO_CONVENTIONS } from "./conventions";
import { likelihood } from "./likelihood";
import { joined } from "./splits";
import { wordsIn } from "./words";

/** The new mention's possible fragments, the likeliest first. */
export function sharingHead(
  text: Characters,
  own: readonly Fragment[],
  piece: Fragment,
  conventions: Conventions = NO_CONVENTIONS,
) {
  const words = wordsIn(text, [own[0]?.[0] ?? 0, own.at(-1)?.[1] ?? 0]).filter(({ place }) =>
    own.some(([start, end]) => start <= place[0] && place[1] <= end),
  );
  const conjunct = wordsIn(text, piece).map((word) => ({ ...word, at: Infinity }));
  const follows = piece[0] >= (own[0]?.[0] ?? 0);
  const ends = follows
    ? { leading: words.slice(0, -1), trailing: [] }
    : { leading: [], trailing: words.slice(1).reverse() };
  const ranked = words.map((_, count) => {
    const cut = follows ? count + 1 : words.length - count - 1;
    const [before, after] = [words.slice(0, cut), words.slice(cut)];
    const [head, rest] = follows ? [before, after] : [after, before];
    // A mention with a gap has most likely shown already where its head ends.
    const atGap = own.some((x) => x[1] === before.at(-1)?.place[1]) && after.length > 0;
    const list = [rest, conjunct];
    const slots = follows ? [[head], list, [[]]] : [[[]], list, [head]];
    const score = likelihood(slots) - costOfSharing(slots, ends, conventions);
    const from = (follows && joined(head, conjunct)[head.length]?.place[0]) || piece[0];
    const start = from > (conjunct[0]?.place[0] ?? from) ? from : piece[0];
    const shared = own.map(([a, b]): Fragment => [
      Math.max(a, head[0]?.place[0] ?? a),
      Math.min(b, head.at(-1)?.place[1] ?? b),
    ]);
    return {
      fragments: tidy(text, [...shared, [start, piece[1]]]),
      score: score + (atGap ? 5 : 0) - (rest.length ? 0 : 10),
    };
  });
  return ranked.sort((a, b) => b.score - a.score).map(({ fragments }) => fragments);
}
