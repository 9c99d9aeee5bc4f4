/** The focused mention's attributes, note, question and relations. Each change applies at once. */
import type { Schema } from "../../api/client";
import { Dialog } from "../../shell/Dialog";
import { setDetail } from "../details";
import { inWords } from "../fragments";
import { questionOf } from "../items";
import type { Detail, Item, State } from "../state";
import type { Run } from "../view/props";
import { Attributes } from "./Attributes";
import { Relations } from "./Relations";
import { SavingField } from "./SavingField";

interface Props {
  project: Schema["Project"];
  state: State;
  item: Item;
  /** It opens at the question. */
  asks: boolean;
  run: Run;
  onClose: () => void;
}

const BLANK_NOTE: Pick<Detail, "name" | "event" | "value"> = { name: "AnnotatorNotes", value: "" };

export function DetailsDialog({ project, state, item, asks, run, onClose }: Props) {
  const written = item.details.filter(({ kind }) => kind === "note");
  const notes = new Map([BLANK_NOTE, ...written].map((x) => [`${x.name} ${x.event}`, x]));
  const events = [...new Set([undefined, ...item.details.map(({ event }) => event)])];
  return (
    <Dialog title={`${inWords(state.text, item.fragments)} · ${item.label}`} onClose={onClose}>
      {!item.mention && (
        <p className="quiet small">Anything that you set here accepts the suggestion.</p>
      )}
      {events.map((event) => (
        <Attributes
          key={event ?? ""}
          {...{ project, state, item, event, run }}
          hasFocus={!asks && !event}
        />
      ))}
      {[...notes.values()].map(({ name, event, value }, at) => (
        <SavingField
          key={`${name} ${event}`}
          label={event ? `Note on its event ${event}` : at ? name : "Note"}
          saved={value}
          onSave={(text) =>
            run(setDetail({ kind: "note", name, ...(event && { event }) }, text || null))
          }
          onEnter={onClose}
        />
      ))}
      <SavingField
        label="Question"
        placeholder="Flags the mention, until it is cleared"
        isFirst={asks}
        saved={questionOf(item) ?? ""}
        onSave={(text) => run(setDetail({ kind: "question", name: "" }, text || null))}
        onEnter={onClose}
      />
      <Relations declared={project.relations} state={state} item={item} run={run} />
    </Dialog>
  );
}
