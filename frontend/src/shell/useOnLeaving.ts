/** For a field that saves when it loses the focus: Back, a reload and a closed tab tell it nothing. */
import { useEffect, useEffectEvent } from "react";

export function useOnLeaving(save: () => void) {
  const saveLatest = useEffectEvent(save);
  useEffect(() => {
    const onHide = () => saveLatest();
    addEventListener("pagehide", onHide);
    return () => {
      removeEventListener("pagehide", onHide);
      saveLatest();
    };
  }, []);
}
