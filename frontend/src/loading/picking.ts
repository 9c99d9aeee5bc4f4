/** Files from a drop, a file dialog or pasted text, each with its relative path. */
export interface Picked {
  path: string;
  file: File;
}

export function fromDialog(files: Iterable<File>): Picked[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

export function fromPaste(name: string, text: string): Picked[] {
  const path = `${name
    .trim()
    .replace(/\.txt$/i, "")
    .replace(/[/\\]|^\./g, "-")}.txt`;
  return [{ path, file: new File([text], path) }];
}

/** Call it within the drop event: the browser empties the transfer afterwards. */
export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.length) return fromDialog(transfer.files);
  return (await Promise.all(entries.map(within))).flat();
}

async function within(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  // A reader gives a hundred entries at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(within))));
  }
}
