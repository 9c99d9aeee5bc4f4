/** A label in its colour. */
import type { CSSProperties } from "react";

export function tinted(colour: string | undefined): CSSProperties {
  return { "--label": colour && CSS.supports("color", colour) ? colour : "gray" } as CSSProperties;
}

export function LabelChip({ name, colour }: { name: string; colour: string | undefined }) {
  return (
    <span className="chip tinted" style={tinted(colour)}>
      {name}
    </span>
  );
}
