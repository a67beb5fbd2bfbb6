// Files and text on their way in and out of the panel.

import type { ExportedFile } from "../engine/protocol";

export function download(file: Omit<ExportedFile, "text"> & { text: string | Blob }): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file.text], { type: file.mediaType }));
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The HTML of a paste or drop, where only it has the links, as when an answer was selected and copied. */
export function linkedHtml(data: DataTransfer): string | null {
  const html = data.getData("text/html");
  const linked = /href="https?:/i.test(html) && !/https?:\/\//i.test(data.getData("text/plain"));
  return linked ? `<!doctype html>${html}` : null;
}
