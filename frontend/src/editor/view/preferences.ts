/** A person's choices of how to read, which this browser remembers if it is allowed to. */
export function recall(name: string): string | null {
  try {
    return localStorage.getItem(`suture.${name}`);
  } catch {
    return null;
  }
}

/** Null forgets it. */
export function remember(name: string, value: string | null) {
  try {
    if (value === null) localStorage.removeItem(`suture.${name}`);
    else localStorage.setItem(`suture.${name}`, value);
  } catch {
    // Storage is full or forbidden, and so the choice lasts only as long as the page.
  }
}
