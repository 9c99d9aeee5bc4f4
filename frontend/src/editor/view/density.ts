/** How tightly the text is set. */
import { useSyncExternalStore } from "react";
import { Observable } from "../observable";
import { recall, remember } from "./preferences";

/** Sizes are in pixels. The stylesheet gets them as custom properties. */
export interface Density {
  isCompact: boolean;
  font: number;
  line: number;
  lane: number;
  tagFont: number;
  /** On each side of a tag's words. */
  tagPadding: number;
}

// prettier-ignore
const [ROOMY, COMPACT]: [Density, Density] = [
  { isCompact: false, font: 16.5, line: 24, lane: 18, tagFont: 11, tagPadding: 4 },
  { isCompact: true, font: 13, line: 14, lane: 11, tagFont: 9, tagPadding: 1 },
];

const chosen = new Observable(recall("density") === "compact" ? COMPACT : ROOMY);

export const useDensity = () => useSyncExternalStore(chosen.subscribe, chosen.state);

export function setCompact(isCompact: boolean) {
  remember("density", isCompact ? "compact" : null);
  chosen.set(isCompact ? COMPACT : ROOMY);
}
