/** A line of text that saves when the typing pauses, and when it is left. */
import { useEffect, useEffectEvent, useState } from "react";
import { useOnLeaving } from "../../shell/useOnLeaving";

const PAUSE_MS = 1500;

interface Props {
  label: string;
  placeholder?: string;
  saved: string;
  isFirst?: boolean;
  onSave: (text: string) => void;
  onEnter: () => void;
}

export function SavingField({ label, placeholder, saved, isFirst, onSave, onEnter }: Props) {
  const [draft, setDraft] = useState<string | null>(null);
  const save = () => {
    if (draft !== null && draft.trim() !== saved) onSave(draft.trim());
  };
  const saveLatest = useEffectEvent(save);
  useEffect(() => {
    const timer = setTimeout(saveLatest, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useOnLeaving(save);
  return (
    <label>
      {label}
      <input
        data-first={isFirst || undefined}
        maxLength={10_000}
        placeholder={placeholder}
        value={draft ?? saved}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={() => {
          save();
          setDraft(null);
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.stopPropagation(); // the editor would take it for accepting the document
          save();
          onEnter();
        }}
      />
    </label>
  );
}
