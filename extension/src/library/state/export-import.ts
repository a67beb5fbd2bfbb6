// The library as one file, out and in.

import { reasonOf } from "../../common/errors";
import type { Outcome } from "../../core/protocol";
import { batches } from "../../storage/library";
import { download } from "../../ui/transfer";
import { plural } from "../../ui/words";
import { linesOf } from "./lines";
import type { Model } from "./model";

const MOST_NAMED = 10;

export interface Imported {
  outcomes: Record<Outcome, number>;
  failures: string[];
  /** What each of them is about. */
  unit: "line" | "part";
  /** Why the library may not have all that the file was to hold. */
  warning: string | null;
  /** Of a table's edited rows: how many replaced their earlier versions, and what is doubtful. */
  edits?: { corrected: number; remark: string | null; confirm(): Promise<Imported> };
}

/** `progress` is told how much is done, from 0 to 1. */
export function exportLibrary({ core, library }: Model, progress: (done: number) => void): Promise<string> {
  // Locked, so that the file holds as many as its header says.
  return library.locked(async () => {
    const [ids, projects] = await Promise.all([library.database.ids(), library.database.projects()]);
    const samples = [...(await library.database.all("samples")).values()];
    const parts: Blob[] = []; // the browser moves blobs to the disk when they are large
    const damaged: string[] = [];
    let read = 0;
    for (const batch of batches(ids)) {
      const whole = await library.database.observations(batch);
      parts.push(new Blob(whole.map((each) => `${each}\n`)));
      for (const id of whole.length < batch.length ? batch : [])
        if (!(await library.database.observations([id])).length) damaged.push(id);
      read += batch.length;
      progress(read / ids.length);
    }
    const observations = ids.length - damaged.length;
    const header = await core.ask({ kind: "library.header", observations, projects, samples });
    download({ ...header, text: new Blob([header.text, ...parts]) });
    const done = `Exported ${plural(observations, "answer")} to ${header.name}`;
    if (!damaged.length) return done;
    const named = damaged.slice(0, MOST_NAMED).join(", ") + (damaged.length > MOST_NAMED ? " and more" : "");
    throw new Error(`${done}, but left out ${plural(damaged.length, "damaged answer")}: ${named}.`);
  });
}

/** Each chunk is saved as it is read, so importing the file again carries on from a stop. */
export async function importLibrary(
  model: Model,
  file: Blob,
  encoding: string,
  signal: AbortSignal,
  progress: (done: number) => void,
): Promise<Imported> {
  const { core, library, storedChecks } = model;
  const imported: Imported = {
    outcomes: { added: 0, updated: 0, unchanged: 0, skipped: 0 },
    failures: [],
    unit: "line",
    warning: null,
  };
  let announced: number | null = null;
  let found = 0;
  try {
    for await (const { bytes, line, done } of linesOf(file, encoding)) {
      if (signal.aborted) throw new Error("You stopped it.");
      if (announced === null) {
        const header = await core.ask({ kind: "library.open" }, bytes);
        for (const project of header.projects) await library.mergeProject(project);
        for (const sample of header.samples) await library.mergeSample(sample);
        announced = header.observations;
        continue;
      }
      const [incoming, failures] = await core.ask({ kind: "library.read", line }, bytes);
      const { outcomes, checks } = await library.merge(incoming);
      for (const [, outcome] of outcomes) imported.outcomes[outcome]++;
      imported.failures.push(...failures);
      await storedChecks.adopt(checks);
      found += incoming.length + failures.length;
      progress(done);
    }
  } catch (error) {
    if (announced === null) throw error;
    return { ...imported, warning: `The import did not finish. ${reasonOf(error)} Import the file again to carry on.` };
  }
  if (found < (announced ?? 0))
    imported.warning = `The file is cut short: it should hold ${plural(announced ?? 0, "answer")}, and has ${found.toLocaleString("en")}.`;
  return imported;
}
