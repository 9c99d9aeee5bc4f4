/** The documents that the queue has led this tab through, in order. It outlasts a reload. */
import { OWNER } from "../api/client";

export interface Trail {
  ids: number[];
  /** The document that one is at, or is stepping to. */
  at: number;
}

const KEPT = 200;
const keyOf = (projectId: number) => `suture.trail.${OWNER}.${projectId}`;

/** A step along the trail keeps its order. Any other arrival is its new end. */
export function arrivedAt(trail: Trail, id: number): Trail {
  if (trail.at === id && trail.ids.includes(id)) return trail;
  return { ids: [...trail.ids.filter((other) => other !== id), id].slice(-KEPT), at: id };
}

export function recallTrail(projectId: number): Trail {
  try {
    const json = sessionStorage.getItem(keyOf(projectId));
    if (json) return JSON.parse(json) as Trail;
  } catch {
    // Storage is forbidden.
  }
  return { ids: [], at: 0 };
}

export function keepTrail(projectId: number, trail: Trail) {
  try {
    sessionStorage.setItem(keyOf(projectId), JSON.stringify(trail));
  } catch {
    // Storage is forbidden.
  }
}
