/** A mention's attributes and links, by event if it triggers several. */
import { removeEvent } from "../events";
import type { Item, State } from "../state";
import type { Run } from "../view/props";
import { Attributes } from "./Attributes";
import { Links } from "./Links";

export function Finding({ state, item, run }: { state: State; item: Item; run: Run }) {
  const isOpen = state.work.status === "open";
  const events = item.details.flatMap(({ kind, event }) => (kind === "event" && event) || []);
  const said = (event?: string) => (
    <>
      {isOpen && <Attributes {...{ state, item, event, run }} />}
      <Links {...{ state, item, event, run }} />
    </>
  );
  if (events.length < 2) return <div className="finding">{said()}</div>;
  return events.map((event, at) => (
    <div key={event} className="finding event" role="group" aria-label={`Event ${at + 1}`}>
      <p className="link small">
        <strong>Event {at + 1}</strong>
        {isOpen && (
          <button className="plain" onClick={() => run(removeEvent(item.key, event))}>
            Remove<span className="unseen"> event {at + 1}</span>
          </button>
        )}
      </p>
      {said(at ? event : undefined)}
    </div>
  ));
}
