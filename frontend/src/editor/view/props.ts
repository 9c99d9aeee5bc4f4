/** What the text and the side list both draw from. */
import type { Command } from "../commands";
import type { Item, State } from "../state";

export type Run = (command: Command) => void;

export interface ViewProps {
  state: State;
  items: readonly Item[];
  colours: ReadonlyMap<string, string>;
  hovered: string | null;
  onHover: (key: string | null) => void;
  run: Run;
}
