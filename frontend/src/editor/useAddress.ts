/** The address names the focused mention, and an address that names one focuses it. */
import { useEffect, useLayoutEffect } from "react";
import { goTo, hashOf } from "./address";
import type { Item } from "./state";
import type { Run } from "./view/props";

// Browsers limit how often an address may change.
const SETTLE_MS = 300;

export function useAddress(item: Item | undefined, run: Run) {
  useLayoutEffect(() => {
    const follow = () => run(goTo(location.hash));
    follow();
    window.addEventListener("hashchange", follow);
    return () => window.removeEventListener("hashchange", follow);
  }, [run]);
  const hash = hashOf(item);
  useEffect(() => {
    const path = location.pathname;
    const timer = setTimeout(() => {
      if (location.pathname === path && location.hash !== hash)
        history.replaceState(history.state, "", path + location.search + hash);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [hash]);
}
