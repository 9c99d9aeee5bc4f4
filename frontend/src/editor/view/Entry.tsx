/** One mention in the side list. */
import { memo, type ReactNode, type Ref } from "react";
import { LabelChip, tinted } from "../../shell/LabelChip";
import { codesOf } from "../codes";
import { accept, on, reject } from "../commands";
import { focusOn, toggleSelected } from "../focus";
import { type Characters, inWords } from "../fragments";
import { isDoubtful, isFlagged } from "../items";
import type { Item } from "../state";
import { isUnsure } from "../suggestedDetails";
import type { ViewProps } from "./props";

interface Props extends Pick<ViewProps, "onHover" | "run"> {
  ref: Ref<HTMLLIElement>;
  index: number;
  text: Characters;
  item: Item;
  colour: string | undefined;
  /** Its label has a terminology. */
  wantsCode: boolean;
  isHovered: boolean;
  isSelected: boolean;
  /** Given for the focused one alone. */
  children: ReactNode;
}

export function kindOf(item: Item) {
  if (isFlagged(item)) return { mark: "⚑", name: "Flagged annotation" };
  if (item.mention && item.suggested.length)
    return {
      mark: item.suggested.some(isUnsure) ? "??" : "?",
      name: "Annotation with suggested details",
    };
  if (item.mention) return { mark: "✓", name: "Annotation" };
  return isDoubtful(item) || item.suggested.some(isUnsure)
    ? { mark: "??", name: "Doubtful suggestion" }
    : { mark: "?", name: "Suggestion" };
}

export const Entry = memo(function Entry(props: Props) {
  const { ref, index, text, item, colour, isHovered, isSelected, children, onHover, run } = props;
  const { mark, name } = kindOf(item);
  const [phrase, { attributes, targets }] = [inWords(text, item.fragments) || "(blank)", item];
  return (
    <li
      ref={ref}
      data-index={index}
      className={`tinted ${item.mention ? "annotation" : "suggestion"} ${children ? "focused" : ""} ${isHovered ? "hovered" : ""} ${isSelected ? "selected" : ""} ${item.isNegated ? "negated" : ""}`}
      style={tinted(colour)}
      aria-current={Boolean(children)}
      onMouseEnter={() => onHover(item.key)}
      onMouseLeave={() => onHover(null)}
    >
      <div className="entry">
        <button
          className="line"
          tabIndex={-1}
          onClick={({ shiftKey, ctrlKey, metaKey }) =>
            run((shiftKey || ctrlKey || metaKey ? toggleSelected : focusOn)(item.key))
          }
        >
          <span className="mark" role="img" aria-label={name}>
            {mark}
          </span>
          <span className="said">
            <span className="phrase">{phrase}</span>
            {attributes && <span className="quiet small"> {attributes}</span>}
            {item.details.some(({ kind }) => kind === "note") && (
              <span className="quiet" role="img" aria-label="Has a note">
                {" ✎"}
              </span>
            )}
            {!children && targets && <span className="targets quiet small">{targets}</span>}
            {!children && (item.lacks || item.isUnlinked) && (
              <span className={`gap small ${item.lacks ? "required" : ""}`}>
                {item.lacks ? `needs ${item.lacks}` : "not linked"}
              </span>
            )}
            {props.wantsCode &&
              !codesOf(item).length &&
              !item.suggested.some(({ kind }) => kind === "code") && (
                <span className="gap small">not coded</span>
              )}
            {codesOf(item).map((code, _, all) => (
              <span key={code.name} className="code quiet small" title={code.name}>
                # {code.term || code.name}
                {!item.mention && "?"}
                {code.term && all.length > 1 && ` (${code.name.split(":")[0]})`}
              </span>
            ))}
            {!children &&
              item.suggested
                .filter(({ kind }) => kind === "code")
                .map(({ name, value }) => (
                  <span key={name} className="code quiet small" title={name}>
                    # {value || name}?
                  </span>
                ))}
          </span>
          <LabelChip name={item.label} colour={colour} />
        </button>
        {!item.mention && (
          <span className="verdicts">
            <button
              tabIndex={-1}
              title="Accept"
              aria-label={`Accept ${phrase}`}
              onClick={() => run(on(item.key, accept))}
            >
              ✓
            </button>
            <button
              tabIndex={-1}
              title="Reject"
              aria-label={`Reject ${phrase}`}
              onClick={() => run(on(item.key, reject))}
            >
              ✕
            </button>
          </span>
        )}
      </div>
      {children}
    </li>
  );
});
