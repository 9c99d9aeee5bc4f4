/** The focused mention's notes and question, and its attributes and links for the Tab key. */
import { setDetail } from "../details";
import { inWords } from "../fragments";
import { questionOf } from "../items";
import type { Detail, Item, State } from "../state";
import type { Run } from "../view/props";
import { Finding } from "./Finding";
import { SavingField } from "./SavingField";
import { SidePanel } from "./SidePanel";

interface Props {
  state: State;
  item: Item;
  /** It opens at the question. */
  asks: boolean;
  run: Run;
  onClose: () => void;
}

const BLANK_NOTE: Pick<Detail, "name" | "event" | "value"> = { name: "AnnotatorNotes", value: "" };

export function DetailsPanel({ state, item, asks, run, onClose }: Props) {
  const written = item.details.filter(({ kind }) => kind === "note");
  const notes = new Map([BLANK_NOTE, ...written].map((x) => [`${x.name} ${x.event}`, x]));
  const events = item.details.filter(({ kind }) => kind === "event").map(({ event }) => event);
  // A field may save after a click has moved the focus, so it names its item.
  return (
    <SidePanel title={`${inWords(state.text, item.fragments)} · ${item.label}`} onClose={onClose}>
      {!item.mention && (
        <p className="quiet small">Anything that you set here accepts the suggestion.</p>
      )}
      {[...notes.values()].map(({ name, event, value }, at) => (
        <SavingField
          key={`${name} ${event}`}
          label={event ? `Note on event ${events.indexOf(event) + 1}` : at ? name : "Note"}
          isFirst={!asks && !at}
          saved={value}
          onSave={(text) =>
            run(setDetail({ kind: "note", name, ...(event && { event }) }, text || null, item))
          }
          onEnter={onClose}
        />
      ))}
      <SavingField
        label="Question"
        placeholder="Flags the mention, until it is cleared"
        isFirst={asks}
        saved={questionOf(item) ?? ""}
        onSave={(text) => run(setDetail({ kind: "question", name: "" }, text || null, item))}
        onEnter={onClose}
      />
      <Finding state={state} item={item} run={run} />
    </SidePanel>
  );
}
