/** Which findings are not counted, since the text doesn't say that the patient has them. */
import type { Schema } from "../api/client";
import { MEANINGS, type Question, USUALLY_LEFT_OUT } from "./question";

interface Props {
  project: Schema["Project"];
  question: Question;
  table?: Schema["ResultTable"];
  onChange: (leftOut: string[]) => void;
}

export function LeftOut({ project, question: { left_out = [] }, table, onChange }: Props) {
  const meant = new Set(project.attributes.flatMap(({ options }) => options.map((x) => x.meaning)));
  for (const { meaning, mentions } of table?.left_out ?? []) if (mentions) meant.add(meaning);
  const meanings = (Object.keys(MEANINGS) as Schema["Meaning"][]).filter(
    (x) => meant.has(x) || (USUALLY_LEFT_OUT.includes(x) && !left_out.includes(x)),
  );
  if (!meanings.length) {
    return (
      <p className="quiet small">
        No attribute of this project means “negated” or the like, so every mention is counted.
      </p>
    );
  }
  return (
    <div className="wrap small left-out" role="group" aria-label="Left out">
      <strong>Left out:</strong>
      {meanings.map((meaning) => {
        const counted = table?.left_out.find((x) => x.meaning === meaning);
        const others = left_out.filter((x) => x !== meaning);
        return (
          <label key={meaning} className="check">
            <input
              type="checkbox"
              checked={left_out.includes(meaning)}
              onChange={({ target }) => onChange(target.checked ? [...others, meaning] : others)}
            />
            {MEANINGS[meaning]}
            {counted && <span className="badge">{counted.mentions.toLocaleString("en")}</span>}
            {!!counted?.suggested_mentions && (
              <span className="suggested">+{counted.suggested_mentions.toLocaleString("en")}</span>
            )}
          </label>
        );
      })}
    </div>
  );
}
