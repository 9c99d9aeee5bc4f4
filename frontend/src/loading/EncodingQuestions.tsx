/** In a preview: the files whose encoding is not clear, and the encodings of the others. */
import { useState } from "react";
import type { Schema } from "../api/client";
import { Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { EncodingOptions, encodingLabel } from "./encodings";
import type { Choosing } from "./upload";

const LIKELIEST = 3;

export function EncodingQuestions({ summary, options, change }: Choosing) {
  const answered = Object.keys(options.encodings ?? {}).length > 0;
  const detected = options.encoding ? "" : summary.encodings.map(encodingLabel).join(", ");
  const onAnswer = (group: string, encoding: string) =>
    change({ encodings: { ...options.encodings, [group]: encoding } });
  return (
    <>
      {summary.encoding_questions.map((question) => (
        <Question key={question.group} question={question} onAnswer={onAnswer} />
      ))}
      {(summary.encodings.length > 0 || options.encoding || answered) && (
        <div className="wrap small">
          <label className="check">
            Read {answered && "other "}files that are not Unicode as
            <select
              value={options.encoding ?? ""}
              onChange={(event) => change({ encoding: event.target.value || undefined })}
            >
              <option value="">{detected ? `Detected: ${detected}` : "Detected"}</option>
              <EncodingOptions />
            </select>
          </label>
          {answered && (
            <button className="plain" onClick={() => change({ encodings: {} })}>
              Ask me again
            </button>
          )}
        </div>
      )}
    </>
  );
}

interface QuestionProps {
  question: Schema["FileEncodingQuestion"] & Partial<Schema["EncodingQuestion"]>;
  onAnswer: (group: string, encoding: string) => void;
}

function Question({ question, onAnswer }: QuestionProps) {
  const [showsAll, setShowsAll] = useState(false);
  const [isSplit, setSplit] = useState(false);
  const { group, candidates, files, by_file: byFile = [] } = question;
  const others = question.count - 1;
  if (isSplit) {
    const later = question.count - byFile.length;
    return (
      <>
        <p className="small">
          {later > 0 && `${count(later, "more file")} will follow as you answer these. `}
          <button className="plain" onClick={() => setSplit(false)}>
            Answer for all {count(question.count, "file")} at once
          </button>
        </p>
        {byFile.map((one) => (
          <Question key={one.group} question={one} onAnswer={onAnswer} />
        ))}
      </>
    );
  }
  return (
    <Notice tone="warning">
      <p>
        {group === "names" ? "The name of " : ""}
        <strong>{files[0]}</strong>
        {others > 0 && ` and ${count(others, "other file")}`} can be read in several ways. Which
        words are right?
      </p>
      <div className="encodings">
        {candidates.slice(0, showsAll ? undefined : LIKELIEST).map(({ encoding, words }) => (
          <button key={encoding} onClick={() => onAnswer(group, encoding)}>
            <span className="quiet small">{encodingLabel(encoding)}</span>
            <bdi>{words.join("\u2003")}</bdi>
          </button>
        ))}
      </div>
      <div className="spread">
        {!showsAll && candidates.length > LIKELIEST && (
          <button className="plain" onClick={() => setShowsAll(true)}>
            None of these
          </button>
        )}
        {byFile.length > 0 && (
          <button className="plain" onClick={() => setSplit(true)}>
            The files differ: ask file by file
          </button>
        )}
      </div>
      {showsAll && others > 0 && !byFile.length && (
        <p>If no line is right throughout, the files differ. Load them a few at a time.</p>
      )}
    </Notice>
  );
}
