/** A score in words that claim no more than its holdout can tell. */
import { count } from "../shell/wording";

const [FEWEST_DOCUMENTS, FEWEST_MENTIONS] = [5, 20];
const WORTH_OF_A_DOCUMENT = 5; // in independent mentions, since a document's errors go together

/** The half-width of a rough 95% interval (Agresti and Coull), or undefined if there are too few. */
export function marginOf(percent: number, mentions: number, documents: number) {
  if (documents < FEWEST_DOCUMENTS || mentions < FEWEST_MENTIONS) return undefined;
  const size = Math.min(mentions, WORTH_OF_A_DOCUMENT * documents);
  const share = ((percent / 100) * size + 2) / (size + 4);
  return Math.ceil(196 * Math.sqrt((share * (1 - share)) / (size + 4)));
}

export function scoreInWords(percent: number, mentions: number, documents: number): string {
  const margin = marginOf(percent, mentions, documents);
  return margin ? `${Math.round(percent)} ± ${margin}` : "too few to tell";
}

export function whyNoScore(mentions: number, documents: number): string {
  const had = documents
    ? `it was tested on only ${count(documents, "document")} with ${count(mentions, "mention")}`
    : "no test document had been accepted when it was made";
  return `It is too early to say how good it is: ${had}. Some of the documents that you are given are set aside as tests, and a version gets a score once there are ${FEWEST_DOCUMENTS} with ${FEWEST_MENTIONS} mentions in all.`;
}
