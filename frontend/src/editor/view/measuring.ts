/** Widths of text, without laying it out. */
export type Measure = (piece: string) => number;

/** The font of tables. */
export const FIXED_WIDTH =
  'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

export function measurer(font: string): Measure {
  const context = document.createElement("canvas").getContext("2d");
  const known = new Map<string, number>();
  if (context) context.font = font;
  return (piece) => {
    // A tab is at most as wide as the stylesheet's tab-size, and half a space.
    const width = known.get(piece) ?? context?.measureText(piece === "\t" ? "     " : piece).width;
    known.set(piece, width ?? 0);
    return width ?? 0;
  };
}
