/** Chooses the label of the next drag. */
import type { Schema } from "../../api/client";
import { tinted } from "../../shell/LabelChip";
import { Notice } from "../../shell/Notice";
import { chooseLabel } from "../commands";
import type { Run } from "./props";

interface Props {
  labels: Schema["Label"][];
  chosen: string | null;
  run: Run;
}

export function LabelBar({ labels, chosen, run }: Props) {
  if (!labels.length) {
    return <Notice tone="warning">This project has no labels. Add some on its page.</Notice>;
  }
  return (
    <div className="wrap labels small" role="group" aria-label="Draw as">
      <span className="quiet">Draw as{labels.length > 8 && ` one of ${labels.length}`}</span>
      {labels.map(({ name, colour, key }) => (
        <button
          key={name}
          className="tinted"
          style={tinted(colour)}
          aria-pressed={name === chosen}
          onClick={() => run(chooseLabel(name))}
        >
          {name} {key && <kbd>{key}</kbd>}
        </button>
      ))}
    </div>
  );
}
