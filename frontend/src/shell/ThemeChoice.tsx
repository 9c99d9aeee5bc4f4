/** Light or dark. Until a person chooses, it is as their system has it. */
import { useState } from "react";

const KEY = "suture.theme";

function apply(theme: string | null) {
  document.documentElement.style.colorScheme = theme ?? "";
}

try {
  apply(localStorage.getItem(KEY));
} catch {
  // Storage is forbidden, and so the system decides.
}

const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

export function ThemeChoice() {
  const [theme, setTheme] = useState(() => document.documentElement.style.colorScheme || system());
  const other = theme === "dark" ? "light" : "dark";
  const choose = () => {
    setTheme(other);
    apply(other === system() ? null : other);
    if (other === system()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
  };
  return (
    <button
      className="plain"
      aria-label={`${other === "dark" ? "Dark" : "Light"} colours`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={choose}
    >
      {other === "dark" ? "Dark" : "Light"}
    </button>
  );
}
