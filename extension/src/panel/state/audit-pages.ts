// Gets pages for an audit: by a check's fetcher and guards, from a tab, or from a file.

import { captureWith } from "../../capture/capture";
import type { Plan } from "../../capture/rules";
import { Fence } from "../../checking/fence";
import { type Fetched, Fetcher, TOO_LARGE } from "../../checking/fetcher";
import { guardPrivateAddresses } from "../../checking/guard";
import { LIMITS } from "../../checking/rules";
import { Turns } from "../../checking/turns";
import type { Result, Target } from "../../engine/check-protocol";
import { Engine, StartError } from "../../engine/client";
import { reasonOf } from "../../errors";

const READING_SECONDS = 120;
const turns = new Turns();

/** A page that the user hands over. A tab is read anew for each audit, so it can be edited in between. */
export type Given = { kind: "file"; name: string; file: File } | { kind: "tab"; name: string; tabId: number };

/** One run. It has a worker of its own, so that it holds up nothing and can be ended at any point. */
export class Pages {
  readonly engine = new Engine();
  private fence: Fence | null = null;
  private fetcher: Promise<Fetcher> | null = null;
  private free: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly allSites: boolean,
    private readonly allowPrivate: boolean,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.close());
    this.engine.start().catch(() => {}); // the first call tells
  }

  async fetch(target: Target): Promise<Result> {
    if (target.request === null) return target.result;
    this.fetcher ??= this.guardedFetcher();
    return this.read(await (await this.fetcher).fetch(target.url, target.request));
  }

  /** `url` is the address that it stands for. */
  async take(given: Given, url = ""): Promise<Result> {
    return this.read(given.kind === "file" ? await fromFile(given.file, url) : await fromTab(given.tabId, url));
  }

  close(): void {
    this.engine.stop("It was cancelled.");
    this.fence?.close();
  }

  private async guardedFetcher(): Promise<Fetcher> {
    await guardPrivateAddresses(!this.allowPrivate);
    this.fence = this.allSites ? null : new Fence((await chrome.permissions.getAll()).origins ?? []);
    return new Fetcher(turns, this.fence, false, this.signal);
  }

  /** One at a time, so that a page which takes too long fails alone. */
  private read(fetched: Fetched): Promise<Result> {
    const reading = this.free.then(async () => {
      this.signal.throwIfAborted();
      const timer = setTimeout(() => this.engine.stop(`it took over ${READING_SECONDS} s.`), READING_SECONDS * 1000);
      try {
        return await this.ask(fetched);
      } catch (error) {
        if (this.signal.aborted || error instanceof StartError) throw error;
        const detail = `It could not be read: ${reasonOf(error)}`;
        return await this.ask({ head: { ...fetched.head, failure: "unsupported", detail }, body: new Uint8Array() });
      } finally {
        clearTimeout(timer);
      }
    });
    this.free = reading.catch(() => {});
    return reading;
  }

  private async ask({ head, body }: Fetched): Promise<Result> {
    const { allowPrivate } = this;
    const found = await this.engine.ask({ kind: "audit.response", head, allowPrivate }, body);
    if (found.kind === "result") return found;
    this.signal.throwIfAborted();
    return this.engine.ask({ kind: "audit.page", head, allowPrivate }, captureInert(found.text, found.plan));
  }
}

/** The tabs whose pages Citelens has access to, the last used first. */
export async function readableTabs(): Promise<(Given & { kind: "tab"; url: string })[]> {
  const tabs = await chrome.tabs.query({ discarded: false });
  return tabs
    .filter((tab) => /^https?:/.test(tab.url ?? ""))
    .sort((one, other) => (other.lastAccessed ?? 0) - (one.lastAccessed ?? 0))
    .map(({ id, title, url = "" }) => ({ kind: "tab", tabId: id as number, name: title || url, url }));
}

async function fromFile(file: File, url: string): Promise<Fetched> {
  if (file.size > LIMITS.size) throw new Error(TOO_LARGE.detail);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or moved since it was chosen. Choose it again.`);
  });
  const contentType = /\.x?html?$/i.test(file.name) ? "text/html" : "";
  return { head: { url, via: "file", contentType }, body: new Uint8Array(bytes) };
}

async function fromTab(tabId: number, url: string): Promise<Fetched> {
  const func = () => [location.href.split("#")[0], document.contentType, document.documentElement.outerHTML];
  const results = await chrome.scripting
    .executeScript({ target: { tabId }, func, injectImmediately: true })
    .catch(() => null);
  const [finalUrl, type, html] = results?.[0]?.result ?? [];
  if (!html) throw new Error("That tab is closed, or Citelens can no longer see it. Choose it again.");
  if (type === "application/pdf") throw new Error("A PDF can’t be read from its tab. Save it, and use the file.");
  const body = new TextEncoder().encode(html);
  if (body.length > LIMITS.size) throw new Error(TOO_LARGE.detail);
  return { head: { url, via: "tab", finalUrl, contentType: "text/html; charset=utf-8" }, body };
}

/** The document runs no script and loads nothing. */
function captureInert(html: string, plan: Plan): string {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  // An element named "title" or "firstChild" would take the place of that property of its document or form.
  for (const each of Document.prototype.querySelectorAll.call(parsed, "[name]:not(meta), form [id]")) {
    Element.prototype.removeAttribute.call(each, "name");
    if (each.id in HTMLFormElement.prototype) Element.prototype.removeAttribute.call(each, "id");
  }
  return captureWith(plan, parsed, null);
}
