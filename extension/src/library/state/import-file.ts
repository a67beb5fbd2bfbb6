// Any file into the library: its own export, or whatever the panel reads.

import { capture } from "../../capture/capture";
import { parse } from "../../capture/parse";
import type { Arrivals, SavedPage, TableForm } from "../../core/protocol";
import { batches } from "../../storage/library";
import type { Said } from "../../ui/table-form";
import { type Imported, importLibrary } from "./export-import";
import type { Model } from "./model";

const SNIFFED = 400;

/** Gives a form, and stores nothing, until `said` settles how a table is read. */
export async function importFile(
  model: Model,
  file: File,
  said: Said | null,
  signal: AbortSignal,
  progress: (done: number) => void,
): Promise<Imported | TableForm> {
  const { core, library, storedChecks } = model;
  const encoding = await core.ask({ kind: "imports.encoding" }, await bytesOf(file.slice(0, SNIFFED)));
  if (encoding) return importLibrary(model, file, encoding, signal, progress);
  const found = await core.ask({ kind: "imports.read", name: file.name, said }, await bytesOf(file));
  if (found.kind === "table") return found;
  const { incoming, leftOut, isTable } = found.kind === "html" ? await ofPage(model, found) : found;
  const imported: Imported = {
    outcomes: { added: 0, updated: 0, unchanged: 0, skipped: 0 },
    failures: leftOut,
    unit: "part",
    warning: null,
  };
  const [kept, added] = [[] as string[], [] as string[]];
  let done = 0;
  for (const batch of batches(incoming)) {
    if (signal.aborted) return { ...imported, warning: "You stopped it. Import the file again to carry on." };
    const { outcomes, checks } = await library.merge(batch);
    for (const [id, outcome] of outcomes) {
      imported.outcomes[outcome]++;
      (outcome === "added" ? added : kept).push(id);
    }
    await storedChecks.adopt(checks);
    done += batch.length;
    progress(done / incoming.length);
  }
  const corrected = async (before: Imported, confirmed: boolean): Promise<Imported> => {
    const found = await library.correct(kept, added, confirmed);
    const count = found?.replaced.length ?? 0;
    const after: Imported = {
      ...before,
      outcomes: { ...before.outcomes, added: before.outcomes.added - count },
      edits: {
        corrected: (before.edits?.corrected ?? 0) + count,
        remark: found?.remark ?? null,
        confirm: () => corrected(after, true),
      },
    };
    return after;
  };
  return isTable && kept.length && added.length ? corrected(imported, false) : imported;
}

async function ofPage({ core }: Model, { text, url, capturedAt }: SavedPage): Promise<Arrivals> {
  const { record } = await core.ask({ kind: "readings.capture", capturedAt, live: false }, capture(parse(text), url));
  return (await core.ask({ kind: "imports.read", name: "" }, record)) as Arrivals;
}

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  const bytes = await blob.arrayBuffer().catch(() => null);
  if (!bytes) throw new Error("It is a folder, or a file that can’t be opened.");
  return new Uint8Array(bytes);
}
