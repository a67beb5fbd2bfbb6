// Changes to the library. Python decides what becomes of an observation, and a lock keeps other windows out meanwhile.

import type { Core } from "../core/client";
import type {
  Corrections,
  Incoming,
  LabelChoice,
  Labels,
  Merged,
  Placed,
  Project,
  SampleView,
  Selection,
  StoredSample,
} from "../core/protocol";
import { type BinKey, type Binned, type Change, isWhole, LibraryDatabase } from "./library-database";

const BATCH = 200;

/** The library as it was at one moment. A new one is a reason to ask Python again. */
export interface Contents {
  facts: Map<string, string>;
  projects: Project[];
  samples: Map<string, string>;
  binned: BinKey[];
}

export function payloadOf({ facts, projects, samples }: Contents): string {
  return `{"facts":[${[...facts.values()]}],"projects":${JSON.stringify(projects)},"samples":[${[...samples.values()]}]}`;
}

type LabelChange = { add?: Labels; remove?: Labels };

/** Without `answers`, all are saved. */
export interface Saving {
  project: string;
  onlyItsPrompts: boolean;
  answers?: string[];
  isUnasked?: boolean;
}

export function* batches<T>(items: T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += BATCH) yield items.slice(start, start + BATCH);
}

export class Library {
  readonly database = new LibraryDatabase();
  private readonly otherWindows = new BroadcastChannel("library");

  /** `onChange` follows each write, in this window or another. */
  constructor(
    private readonly core: Core,
    private readonly onChange: (elsewhere: boolean) => void,
  ) {
    this.otherWindows.onmessage = () => onChange(true);
  }

  /** No other window writes until `work` is done, or its window has gone. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return navigator.locks.request("library", work) as Promise<T>;
  }

  async contents(): Promise<Contents> {
    const { database } = this;
    const [facts, projects, samples, binned] = await Promise.all([
      database.all("facts"),
      database.projects(),
      database.all("samples"),
      database.binKeys(),
    ]);
    return { facts, projects, samples, binned };
  }

  /** Derives the rows that an earlier version wrote again. If stopped, it goes on the next time. */
  async upgrade(progress: (done: number) => void = () => {}): Promise<void> {
    const all = [...batches(await this.database.outdated())];
    for (const [index, batch] of all.entries()) {
      progress(index / all.length);
      await this.locked(async () => {
        const rows = await this.core.ask({ kind: "library.renew" }, `[${await this.database.observations(batch)}]`);
        await this.database.write({ rows, upToDate: batch });
      });
    }
  }

  /** Saves a record's answers in one transaction, and says of each where it is. */
  async save(record: string, saving: Saving): Promise<Placed[]> {
    if (saving.answers?.length !== 0) await this.upgrade(); // older keys would not find an answer's other captures
    const incoming = await this.core.ask({ kind: "library.prepare" }, record);
    return this.locked(async () => {
      const byPrompts = saving.project && (saving.onlyItsPrompts || saving.isUnasked);
      const projects = byPrompts ? await this.database.projects() : [];
      const prompts = Object.fromEntries(projects.map((each) => [each.name, each.prompts]));
      const request = { kind: "saving.save", ...saving, prompts } as const;
      const { placed, rows } = await this.core.ask(request, await this.withCandidates(incoming));
      if (rows.length) await this.write({ rows });
      return placed;
    });
  }

  merge(incoming: Incoming[]): Promise<Merged> {
    return this.locked(async () => {
      const merged = await this.core.ask({ kind: "library.merge" }, await this.withCandidates(incoming));
      if (merged.rows.length) await this.write({ rows: merged.rows });
      return merged;
    });
  }

  /** After a table that had the `kept` observations and brought the `added` ones. Earlier versions go to the bin. */
  async correct(kept: string[], added: string[], confirmed: boolean): Promise<Corrections | null> {
    const corrections = await this.locked(async () => {
      const ids = await this.core.ask({ kind: "imports.suspects", kept, added }, payloadOf(await this.contents()));
      if (!ids.length) return null;
      const stored = `[${await this.database.observations(ids)}]`;
      const found = await this.core.ask({ kind: "imports.corrections", kept: kept.length, added, confirmed }, stored);
      await this.write({ rows: found.rows });
      return found;
    });
    if (corrections?.replaced.length) await this.delete(corrections.replaced);
    return corrections;
  }

  /** Returns how many of them it changed. */
  async label(ids: string[], change: LabelChange): Promise<number> {
    let changed = 0;
    for (const batch of batches(ids))
      await this.locked(async () => {
        const payload = `[${await this.database.observations(batch)}]`;
        const rows = await this.core.ask({ kind: "library.label", ...change }, payload);
        if (rows.length) await this.write({ rows });
        changed += rows.length;
      });
    return changed;
  }

  /** Gives what a project has in the bin, and its samples, to `heir`. Without one, the samples stay as they are. */
  async handOver(project: string, heir: string): Promise<void> {
    const change = { remove: { projects: [project] }, add: { projects: heir ? [heir] : [] } };
    for (const batch of batches(await this.database.binKeys()))
      await this.locked(async () => {
        const binned: [BinKey, Binned][] = [];
        for (const [key, { observation }] of await this.database.binned(batch)) {
          if (!isWhole(observation) || !JSON.parse(observation).projects?.includes(project)) continue;
          const [row] = await this.core.ask({ kind: "library.label", ...change }, `[${observation}]`);
          if (row) binned.push([key, { observation: row.observation, facts: row.facts }]);
        }
        if (binned.length) await this.write({ binned });
      });
    for (const [name, sample] of heir ? await this.database.all("samples") : []) {
      const moved = await this.core.ask({ kind: "samples.move", project, to: heir }, sample);
      if (moved) await this.mergeSample(moved).then(() => this.deleteSample(name));
    }
  }

  /** Moves them to the bin, and returns their keys there. */
  delete(ids: string[]): Promise<BinKey[]> {
    return this.locked(async () => {
      const deletion = Math.max(Date.now(), ((await this.database.binKeys()).at(-1)?.[0] ?? 0) + 1);
      const rows = await this.database.rows(ids);
      const binned = rows.map(({ id, observation, facts }): [BinKey, Binned] => [
        [deletion, id],
        { observation, facts },
      ]);
      await this.write({ deleteRows: ids, binned });
      return binned.map(([key]) => key);
    });
  }

  /** Any of them may have been saved again since, so they are merged. One that is damaged stays in the bin. */
  async restore(keys: BinKey[]): Promise<{ restored: number; damaged: number }> {
    const counts = { restored: 0, damaged: 0 };
    const gaveWay = new Set<string>(); // other versions of a corrected answer
    for (const batch of batches(keys))
      await this.locked(async () => {
        const found = await this.database.binned(batch);
        const lines = new TextEncoder().encode(found.map(([, { observation }]) => `${observation}\n`).join(""));
        const [incoming] = await this.core.ask({ kind: "library.read", line: 1 }, lines);
        const payload = await this.withCandidates(incoming);
        const { rows } = await this.core.ask({ kind: "library.merge" }, payload);
        const ids = new Set(incoming.map(({ observation }) => JSON.parse(observation).id));
        for (const id of await this.core.ask({ kind: "library.versions" }, payload)) gaveWay.add(id);
        const deleteBinned = found.map(([key]) => key).filter(([, id]) => ids.has(id));
        await this.write({ rows, deleteBinned });
        counts.restored += deleteBinned.length;
        counts.damaged += found.length - deleteBinned.length;
      });
    if (gaveWay.size) await this.delete([...gaveWay]);
    return counts;
  }

  emptyBin(keys: BinKey[]): Promise<void> {
    return this.locked(() => this.write({ deleteBinned: keys }));
  }

  deleteAll(): Promise<void> {
    return this.locked(() => this.write({ clear: true }));
  }

  /** Creates it if need be. `edit` is given what is stored by then, which another window may have changed. */
  editProject(name: string, edit: (stored?: Project) => Partial<Project> = () => ({})): Promise<Project> {
    return this.putProject(name, (stored) => ({ project: { ...stored, ...edit(stored), name: stored?.name ?? name } }));
  }

  /** Adds its prompts and sites to those of the project of that name. */
  mergeProject(project: Partial<Project> & { name: string }): Promise<Project> {
    return this.putProject(project.name, (into) => ({ project, into }));
  }

  deleteProject(name: string): Promise<void> {
    return this.locked(() => this.write({ deleteProjects: [name] }));
  }

  /** A sample that these filters have already is drawn again, and keeps its labels. */
  drawSample(selection: Selection, size: number, seed: number): Promise<void> {
    return this.locked(async () => {
      const payload = payloadOf(await this.contents());
      await this.write({ samples: [await this.core.ask({ kind: "samples.draw", selection, size, seed }, payload)] });
    });
  }

  resizeSample(name: string, size: number): Promise<void> {
    return this.locked(async () => {
      await this.write({ samples: [await this.core.ask({ kind: "samples.resize", size }, await this.sample(name))] });
    });
  }

  labelSample(name: string, key: string, label: LabelChoice["label"]): Promise<SampleView> {
    return this.locked(async () => {
      const [stored, view] = await this.core.ask({ kind: "samples.label", key, label }, await this.sample(name));
      await this.write({ samples: [stored] });
      return view;
    });
  }

  mergeSample({ name, sample }: StoredSample): Promise<void> {
    return this.locked(async () => {
      const kept = (await this.database.sample(name)) ?? sample;
      await this.write({ samples: [await this.core.ask({ kind: "samples.join", other: sample }, kept)] });
    });
  }

  deleteSample(name: string): Promise<void> {
    return this.locked(() => this.write({ deleteSamples: [name] }));
  }

  private async withCandidates(incoming: Incoming[]): Promise<string> {
    const stored = await this.database.observations(await this.database.having(incoming.flatMap((one) => one.seeks)));
    return `{"incoming":[${incoming.map((one) => one.observation)}],"stored":[${stored}]}`;
  }

  private async sample(name: string): Promise<string> {
    const sample = await this.database.sample(name);
    if (!sample) throw new Error("The sample was deleted in another window.");
    return sample;
  }

  private putProject(name: string, ask: (stored?: Project) => { project: Partial<Project>; into?: Project }) {
    return this.locked(async () => {
      const tidy = (await this.core.ask({ kind: "library.project", project: { name } })).name;
      const stored = (await this.database.projects()).find((each) => each.name === tidy);
      const project = await this.core.ask({ kind: "library.project", ...ask(stored) });
      await this.write({ projects: [project] });
      return project;
    });
  }

  private async write(change: Change): Promise<void> {
    await this.database.write(change);
    this.otherWindows.postMessage(null);
    this.onChange(false);
  }
}
