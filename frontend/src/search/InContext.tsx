/** Words of a document among those around them. */
export function InContext({ before, words, after }: Record<"before" | "words" | "after", string>) {
  return (
    <span className="context">
      {before}
      <mark>{words}</mark>
      {after}
    </span>
  );
}
