/** A guideline as the server has rendered it, with all raw HTML escaped. */
import "../styles/guideline.css";

export function Rendered({ html }: { html: string }) {
  // oxlint-disable-next-line react/no-danger -- guidelines/rendering.py lets no HTML through
  return <div className="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}
