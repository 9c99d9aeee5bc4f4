/** The words of a phrase, each with the part that it may play in an English coordination. */
import type { Characters, Fragment } from "../fragments";

export type Kind =
  | "joiner"
  | "filler"
  | "link"
  | "being"
  | "owner"
  | "article"
  | "side"
  | "degree"
  | "site"
  | "finding";

export interface Word {
  /** Its position among the phrase's words. */
  readonly at: number;
  readonly place: Fragment;
  /** In lower case. */
  readonly spelled: string;
  readonly kind: Kind | undefined;
}

const LISTS: Record<Kind, string> = {
  joiner: ", ; / & + and or nor plus",
  filler:
    "also especially even finally including mainly mostly occasionally often particularly sometimes then",
  link: "in on of at to from around over under behind with can't cannot couldn't",
  being: "are is were was that became",
  owner: "my his her their both",
  article: "the a an all",
  side: "left right upper lower bilateral big",
  degree: `acute bad chronic constant excruciating extreme intense major mild moderate serious
    severe slight terrible very`,
  site: `abdomen abdominal ankle arm back bladder body bone bowel brain breast buttock calf calves
    cardiac chest ear elbow eye face facial feet finger foot forearm gum hair hand head heart heel
    hepatic hip jaw joint kidney knee leg ligament limb lip liver lung mouth muscle muscular nail
    neck nerve nose pelvis renal rib scalp shin shoulder skin spine stomach tendon thigh throat
    thumb toe tongue wrist`,
  finding: `ache aching achy bleeding bruising burning cramp cramping damage discomfort disease
    disorder dysfunction edema failure fatigue fracture hurt impairment infection inflammation
    injury itching itchy loss numb numbness oedema pain painful pressure problem rash sore soreness
    spasm stiff stiffness swelling swollen tender tenderness tight tightness tingling twitching
    ulcer weak weakness
    anxiety constipation cough depression diarrhea diarrhoea dizziness dyspnea fever headache
    insomnia nausea vomiting`,
};

const KINDS = new Map(
  Object.entries(LISTS).flatMap(([kind, list]) =>
    list.split(/\s+/).map((word) => [word, kind as Kind] as const),
  ),
);
// The server counts conventions on the same words, in ml/conventions.py.
const WORD =
  /[\p{L}\p{M}\p{N}]+(?:(?:['’\u2010\u2011-]|(?<=\d)[.,/](?=\d)|(?<=\b(?:[mµ]?g|mcg|m[lL]|mmol|IU))\/)[\p{L}\p{M}\p{N}]+)*|[,;/&+]/gu;

export const isFunctionWord = ({ kind }: Word) => ["link", "owner", "article"].includes(kind ?? "");

export function wordsIn(text: Characters, [start, end]: Fragment): Word[] {
  const phrase = text.slice(start, end).join("");
  return Array.from(phrase.matchAll(WORD), ({ 0: word, index }, at) => {
    const from = start + Array.from(phrase.slice(0, index)).length;
    const spelled = word.toLowerCase().replaceAll("’", "'");
    const kind = KINDS.get(spelled) ?? KINDS.get(spelled.replace(/s$/, ""));
    return { at, place: [from, from + Array.from(word).length], spelled, kind };
  });
}
