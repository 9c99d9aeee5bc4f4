/** The document's fields, above its text. A link can be dragged to one. */
import { setField } from "../details";
import { fieldKey, fieldValue } from "../fields";
import { choiceKeys, linkTheRest, linkTo, restFor } from "../linking";
import { SavingField } from "../panel/SavingField";
import type { ViewProps } from "./props";

const leave = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();

/** The first one that is marked as lacking, or else the first of all. */
export function focusField() {
  const first = (within: string) =>
    document.querySelector<HTMLElement>(`${within} :is(input, select)`);
  (first(".field.lacking") ?? first(".field"))?.focus();
}

export function Fields({ state, run }: Pick<ViewProps, "state" | "run">) {
  const { document_fields: fields } = state.scheme;
  if (!fields.length) return null;
  const [keys, isOpen] = [choiceKeys(state), state.work.status === "open"];
  return (
    <fieldset
      className="document-fields bare small"
      aria-label="Fields"
      disabled={!isOpen}
      onKeyDown={(event) => {
        // The editor would take Enter for accepting the document.
        if (event.key !== "Escape" && event.key !== "Enter") return;
        event.stopPropagation();
        leave();
      }}
    >
      {fields.map(({ name, values, is_required }) => {
        const [key, value] = [fieldKey(name), fieldValue(state, name)];
        const rest = isOpen && value ? restFor(state, key) : 0;
        return (
          <div
            key={name}
            data-key={key}
            className={`field ${is_required && !value ? "lacking" : ""}`}
          >
            {values.length ? (
              <label>
                {name}
                <select value={value} onChange={({ target }) => run(setField(name, target.value))}>
                  {[...new Set(["", ...values, value])].map((one) => (
                    <option key={one} value={one}>
                      {one || (is_required ? "required" : "none")}
                    </option>
                  ))}
                </select>
              </label>
            ) : (
              <SavingField
                label={name}
                placeholder={is_required ? "required" : undefined}
                saved={value}
                onSave={(text) => run(setField(name, text))}
                onEnter={leave}
              />
            )}
            {keys.has(key) ? (
              <button onClick={() => run(linkTo(state.focus, key))}>
                <kbd>{keys.get(key)}</kbd> link to this
              </button>
            ) : (
              rest > 0 && (
                <button onClick={() => run(linkTheRest(key))}>Link {rest} unlinked to this</button>
              )
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
