/** Every mention in plain words. The focused one opens out. Only those near the view are drawn. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Schema } from "../../api/client";
import { count } from "../../shell/wording";
import { chosenItems, itemsOf } from "../items";
import type { Request } from "../keys";
import { Entry } from "./Entry";
import { FocusedEntry } from "./FocusedEntry";
import type { ViewProps } from "./props";

export interface ListProps extends ViewProps {
  references: Schema["Reference"][];
  /** The labels that have a terminology. */
  coded: ReadonlySet<string>;
  request: (wanted: Request) => void;
}

const ALL_DRAWN = 60; // a list this short is there whole, for the browser's own search too

export function MentionList(props: ListProps) {
  const { state, items, colours, hovered, onHover, run } = props;
  const list = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- no compiler memoises this component
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => list.current,
    useFlushSync: false,
    estimateSize: () => 34,
    overscan: items.length <= ALL_DRAWN ? ALL_DRAWN : 4,
    initialRect: { width: 0, height: window.innerHeight },
  });
  const drawn = virtual.getVirtualItems();
  const at = items.findIndex(({ key }) => key === state.focus);
  const reveal = useEffectEvent(() => {
    // Only the list scrolls: the text must stay where it is.
    const frame = list.current?.getBoundingClientRect();
    const entry = list.current?.querySelector(".focused")?.getBoundingClientRect();
    if (at < 0 || !frame) return;
    if (!entry) return virtual.scrollToIndex(at, { align: "center" });
    const [above, below] = [entry.top - frame.top, entry.bottom - frame.bottom];
    list.current?.scrollBy(0, Math.min(above, Math.max(below, 0)));
  });
  useEffect(() => {
    reveal();
  }, [state.focus]);
  // The guideline takes some of the list's height as it opens.
  useEffect(() => {
    const observer = new ResizeObserver(() => reveal());
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);
  const annotations = state.work.mentions.length;
  const suggestions = itemsOf(state).length - annotations;
  const selected = state.selected.length ? chosenItems(state).length : 0;
  const open = state.work.status === "open";
  return (
    <>
      <h2>
        {count(annotations, "annotation")}
        {suggestions > 0 && <span className="quiet">, {count(suggestions, "suggestion")}</span>}
        {selected > 0 && <span className="quiet">, {selected} selected</span>}
      </h2>
      <div ref={list} className="mentions" role="group" aria-label="Mentions" tabIndex={0}>
        <ul
          style={{
            paddingTop: drawn[0]?.start,
            paddingBottom: virtual.getTotalSize() - (drawn.at(-1)?.end ?? 0),
          }}
        >
          {drawn.flatMap(({ index }) =>
            items.slice(index, index + 1).map((item) => (
              <Entry
                key={item.key}
                ref={virtual.measureElement}
                index={index}
                text={state.text}
                item={item}
                colour={colours.get(item.label)}
                wantsCode={props.coded.has(item.label)}
                isSelected={state.selected.includes(item.key)}
                isHovered={item.key === hovered}
                onHover={onHover}
                run={run}
              >
                {index === at && <FocusedEntry {...props} item={item} />}
              </Entry>
            )),
          )}
          {!items.length && (
            <li className="quiet small empty">
              {open ? "Drag across words to draw a mention." : "Nothing is marked."}
            </li>
          )}
        </ul>
      </div>
    </>
  );
}
