// Whether the local models are in this browser, and getting them there or out again.

import { whilePermitted } from "../checking/permitted";
import type { Core } from "../core/client";
import type { Model } from "../core/protocol";
import { copy, download, hostsOf } from "./download";
import { discardAll, discardOthers, exists, filesOf, isVerified, stored } from "./files";

const REDRAW_MS = 100;

/** In bytes. */
export interface Holding {
  size: number;
  done: number;
  isWhole: boolean;
  hub: URL;
  /** The hub's hosts that Citelens has no access to. */
  lacking: string[];
}

export class Installer {
  /** Null until `look` has been called. */
  holding: Holding | null = null;
  /** Aborting it stops the download or the copy that is under way. */
  work: AbortController | null = null;
  /** Why the last one failed. It outlasts the settings screen, since a download does. */
  problem: string | null = null;
  private catalog: Model[] | null = null;

  constructor(
    private readonly core: Core,
    private readonly onChange: () => void,
  ) {}

  async models(): Promise<Model[]> {
    this.catalog ??= await this.core.ask({ kind: "judges.models" });
    return this.catalog;
  }

  /** It also deletes the models of an earlier version. */
  async look(): Promise<Holding> {
    const files = filesOf(await this.models());
    const hasAny = await exists();
    if (hasAny) await discardOthers(files);
    const hub = new URL(files[0]?.address ?? "");
    const holding: Holding = { size: 0, done: 0, isWhole: hasAny, hub, lacking: [] };
    for (const host of hostsOf(hub))
      if (!(await chrome.permissions.contains({ origins: [host] }))) holding.lacking.push(host);
    for (const file of files) {
      holding.size += file.size;
      holding.done += hasAny ? Math.min((await stored(file)).size, file.size) : 0;
      holding.isWhole &&= await isVerified(file);
    }
    this.holding = holding;
    this.onChange();
    return holding;
  }

  /** From the files of a `folder`, or from the hub. Call it straight from a click. */
  async install(folder?: File[]): Promise<void> {
    const origins = folder ? [] : (this.holding?.lacking ?? []);
    if (origins.length && !(await chrome.permissions.request({ origins })))
      throw new Error(`Citelens was not given access to ${this.holding?.hub.host}.`);
    await this.alone(async (cancelled) => {
      const revoked = new AbortController();
      const endWatch = whilePermitted(folder || !this.holding ? [] : hostsOf(this.holding.hub), revoked);
      await this.fill(AbortSignal.any([cancelled, revoked.signal]), folder).finally(endWatch);
    }, origins);
  }

  remove(): Promise<void> {
    return this.alone(discardAll);
  }

  private async fill(signal: AbortSignal, folder?: File[]): Promise<void> {
    const files = filesOf(await this.models());
    let [before, drawnAt] = [0, 0];
    const progress = (done: number) => {
      if (Date.now() - drawnAt < REDRAW_MS || !this.holding) return;
      drawnAt = Date.now();
      this.holding.done = before + done;
      this.onChange();
    };
    for (const file of files) {
      signal.throwIfAborted();
      if (!(await isVerified(file)))
        await (folder ? copy(file, folder, signal, progress) : download(file, signal, progress));
      before += file.size;
    }
  }

  /** Access to the `lent` hosts is for the work only. */
  private async alone(work: (signal: AbortSignal) => Promise<void>, lent: string[] = []): Promise<void> {
    if (this.work) return;
    this.work = new AbortController();
    const { signal } = this.work;
    this.problem = null;
    this.onChange();
    try {
      await navigator.locks.request("installing models", { ifAvailable: true }, (lock) => {
        if (!lock) throw new Error("The panel of another window is getting the models.");
        return work(signal);
      });
    } catch (error) {
      const { name, message } = error as Error;
      const cause = name === "QuotaExceededError" ? "The disk has no room for the models." : message;
      this.problem = signal.aborted ? null : cause;
    }
    // With access to all sites, the browser may refuse to take back a part.
    if (lent.length) await chrome.permissions.remove({ origins: lent }).catch(() => {});
    // Still as part of the work: a click before this would start the next download without the access that it lacks.
    await this.look().finally(() => {
      this.work = null;
      this.onChange();
    });
  }
}
