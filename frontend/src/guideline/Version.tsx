/** One version of the guideline: its text, or what has changed in it since another. */
import type { Schema } from "../api/client";
import { Failure } from "../shell/Notice";
import { useVersion } from "./queries";
import { Rendered } from "./Rendered";

interface Props {
  projectId: number;
  number: number;
  since: number;
  showsChanges: boolean;
}

const TAGS = { kept: "span", removed: "del", added: "ins" } as const;

export function Version({ projectId, number, since, showsChanges }: Props) {
  const { data, error } = useVersion(projectId, number, since);
  if (!data) return <Failure error={error} />;
  if (showsChanges) return <Changes passages={data.changes} since={since} />;
  return data.html ? <Rendered html={data.html} /> : <p className="quiet">It is empty.</p>;
}

function Changes({ passages, since }: { passages: Schema["GuidelinePassage"][]; since: number }) {
  if (!passages.length) return <p className="quiet">Its words are those of version {since}.</p>;
  return (
    <ul className="guideline-changes stack tight" aria-label={`Changes since version ${since}`}>
      {passages.map(({ heading, pieces }, at) => (
        <li key={at} dir="auto">
          {heading && <p className="quiet small">{heading}</p>}
          {pieces.map(({ change, text }, index) => {
            const Tag = TAGS[change];
            return <Tag key={index}>{text}</Tag>;
          })}
        </li>
      ))}
    </ul>
  );
}
