/** Every mention in plain words. The focused one opens out. */
import { useEffect, useRef } from "react";
import type { Schema } from "../../api/client";
import { count } from "../../shell/wording";
import type { Request } from "../keys";
import { Entry } from "./Entry";
import { FocusedEntry } from "./FocusedEntry";
import type { ViewProps } from "./props";

export interface ListProps extends ViewProps {
  links: Schema["Link"][];
  request: (wanted: Request) => void;
}

export function MentionList(props: ListProps) {
  const { state, items, colours, hovered, onHover, run } = props;
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    // Only the list scrolls: in a narrow window it stands below the text, which must stay in view.
    const frame = list.current?.getBoundingClientRect();
    const entry = list.current?.querySelector(".focused")?.getBoundingClientRect();
    if (!frame || !entry) return;
    const [above, below] = [entry.top - frame.top, entry.bottom - frame.bottom];
    list.current?.scrollBy(0, Math.min(above, Math.max(below, 0)));
  }, [state.focus]);
  const annotations = state.work.mentions.length;
  const open = state.work.status === "open";
  return (
    <>
      <h2>
        {count(annotations, "annotation")}
        {items.length > annotations && (
          <span className="quiet">, {count(items.length - annotations, "suggestion")}</span>
        )}
      </h2>
      <ul ref={list} className="mentions" aria-label="Mentions" tabIndex={0}>
        {items.map((item) => (
          <Entry
            key={item.key}
            text={state.text}
            item={item}
            colour={colours.get(item.label)}
            isHovered={item.key === hovered}
            onHover={onHover}
            run={run}
          >
            {item.key === state.focus && <FocusedEntry {...props} item={item} />}
          </Entry>
        ))}
        {!items.length && (
          <li className="quiet small empty">
            {open ? "Drag across words to draw a mention." : "Nothing is marked."}
          </li>
        )}
      </ul>
    </>
  );
}
