/** Which labels a few typed letters mean. */
interface Named {
  name: string;
  short_name: string;
}

const plain = (words: string) =>
  words
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[\s_/-]+/g, " ")
    .trim();

/** Each letter goes on with a word or starts a later one, as "dipro" does in "diagnostic procedure". */
function abbreviates(typed: string, [word, ...later]: string[]): boolean {
  if (!typed) return true;
  if (word === undefined) return false;
  for (let length = Math.min(word.length, typed.length); length >= 0; length--) {
    if (word.startsWith(typed.slice(0, length)) && abbreviates(typed.slice(length), later))
      return true;
  }
  return false;
}

function rankOf(name: string, typed: string): number {
  const [whole, letters] = [name.replaceAll(" ", ""), typed.replaceAll(" ", "")];
  return [
    whole === letters,
    whole.startsWith(letters),
    abbreviates(letters, name.split(" ")),
    whole.includes(letters),
    true,
  ].indexOf(true);
}

const NO_MATCH = 4;

/** The best first, and otherwise in the project's order. */
export function matching<Label extends Named>(labels: readonly Label[], typed: string): Label[] {
  const wanted = plain(typed);
  if (!wanted) return [...labels];
  const rank = ({ name, short_name }: Named) =>
    Math.min(rankOf(plain(name), wanted), rankOf(plain(short_name), wanted));
  return labels.filter((label) => rank(label) < NO_MATCH).sort((a, b) => rank(a) - rank(b));
}
