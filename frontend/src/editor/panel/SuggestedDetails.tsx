/** The attributes, links and codes that are suggested for a mention. */
import { acceptDetail, rejectDetail } from "../commands";
import type { Item, OpenDetail, State } from "../state";
import { isUnsure, markOf, mostDoubtful } from "../suggestedDetails";
import { targetOf } from "../summary";
import { classes } from "../view/classes";
import type { Run } from "../view/props";

function worded(state: State, detail: OpenDetail): [before: string, words: string] {
  const { kind, name, value } = detail;
  if (kind === "attribute") return value ? [`${name}:`, value] : ["", name];
  if (kind === "code") return [name, value];
  const target = targetOf(state, detail);
  return [`${name} →`, kind === "field_link" && target !== value ? `${target} (${value})` : target];
}

export function SuggestedDetails({ state, item, run }: { state: State; item: Item; run: Run }) {
  const next = mostDoubtful(item.suggested);
  return item.suggested.map((detail, at) => {
    const [before, words] = worded(state, detail);
    const said = `${before} ${words}`.trim();
    return (
      <p key={at} className={classes("link suggested small", { unsure: isUnsure(detail) })}>
        <span>
          <span className="quiet">{before}</span> {words}
          {markOf(detail)}
        </span>
        <button
          className="plain"
          title="Take this"
          aria-label={`Accept ${said}`}
          onClick={() => run(acceptDetail(detail))}
        >
          ✓
        </button>
        <button
          className="plain"
          title="Turn this down"
          aria-label={`Reject ${said}`}
          aria-keyshortcuts={detail === next ? "_" : undefined}
          onClick={() => run(rejectDetail(detail))}
        >
          ✕{detail === next && <kbd aria-hidden>_</kbd>}
        </button>
      </p>
    );
  });
}
