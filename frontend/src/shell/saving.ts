/** Hands the browser a file that the page has made or fetched. */
export function saveFile(content: Blob, name: string) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
