/** What the word cursor and snapping take as one word: "can't", "9.8", "<0.01", a joined emoji. */
type Characters = readonly string[];

// Scripts that put no blank between words have nothing to snap to, and an emoji's marks join nothing.
const LETTER_OR_DIGIT =
  /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\ufe0f|\u20e3)[\p{L}\p{M}\p{N}]/u;
const CONTRACTION = /^['’](?:[tsmd]|re|ve|ll)(?!\p{L})/iu;
const DECIMAL_MARK = /^\p{Nd}[.,٫٬]\p{Nd}/u;
// Hebrew writes an abbreviation with a quotation mark, and Persian has a non-joiner within words.
const INNER_MARK = /^(?:\p{sc=Hebrew}["'׳״]\p{sc=Hebrew}|\p{L}\u200c\p{L})/u;
const BEFORE_A_NUMBER = /^(?:(?:[<>]=?|[≤≥])\.?|\.)\p{Nd}/u;
const IN_A_CLUSTER = /[\p{M}\p{Emoji_Component}\p{Extended_Pictographic}]/u;
const clusters = new Intl.Segmenter();

const onward = (text: Characters, at: number) => (at < 0 ? "" : text.slice(at, at + 4).join(""));
const isLetterOrDigit = (character = "") => LETTER_OR_DIGIT.test(character);

/** The apostrophe of "can't" is one: cut there, it would mean the opposite. */
function isInnerMark(text: Characters, at: number): boolean {
  if (!isLetterOrDigit(text[at - 1])) return false;
  const around = onward(text, at - 1);
  return CONTRACTION.test(onward(text, at)) || DECIMAL_MARK.test(around) || INNER_MARK.test(around);
}

/** A sign that belongs to the number after it, as in "<0.01", ">=2" and ".5". */
function leadsNumber(text: Characters, at: number): boolean {
  if (text[at] === "=") return /[<>]/.test(text[at - 1] ?? "") && leadsNumber(text, at - 1);
  const endsSentence = text[at] === "." && /[\p{L}\p{N}.)]/u.test(text[at - 1] ?? "");
  return !endsSentence && BEFORE_A_NUMBER.test(onward(text, at));
}

export const isInAWord = (text: Characters, at: number) =>
  isLetterOrDigit(text[at]) || isInnerMark(text, at) || leadsNumber(text, at);

/** A symbol, or a letter of a script without blanks. */
export const isWordByItself = (character = "") =>
  /[\p{L}\p{So}\p{Extended_Pictographic}%]/u.test(character);

/** The offset is inside what is drawn as one character. */
function splitsCluster(text: Characters, at: number): boolean {
  if ((text[at] ?? "") < "\x80" || /\s/.test(text[at - 1] ?? " ")) return false;
  let from = at - 1;
  while (from > 0 && IN_A_CLUSTER.test(text[from] ?? "")) from--;
  const before = text.slice(from, at).join("");
  return clusters.segment(before + text[at]).containing(before.length)?.index !== before.length;
}

/** The characters before and after an offset are of one word. */
export function isJoined(text: Characters, at: number): boolean {
  if (leadsNumber(text, at)) return leadsNumber(text, at - 1); // "p<0.01" is "p" and "<0.01"
  return (isInAWord(text, at - 1) && isInAWord(text, at)) || splitsCluster(text, at);
}
