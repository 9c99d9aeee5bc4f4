/** The links that a reviewer's choices lose, and those that they move. */
import type { Schema } from "../api/client";

export function Consequences({ lost, moved }: Schema["Consequences"]) {
  return (
    <div role="status" className="consequences">
      {lost.length + moved.length > 0 && (
        <ul className="remarks small" aria-label="What becomes of links">
          {[...lost, ...moved].map((sentence, at) => (
            <li key={at} className={at < lost.length ? "notice warning" : "quiet"}>
              {sentence}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
