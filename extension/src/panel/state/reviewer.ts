// What the user does about one citation or source: report it, review it, or supply the page.

import { Cache } from "../../checking/cache";
import { type Fetched, TOO_LARGE } from "../../checking/fetcher";
import { Reader } from "../../checking/reader";
import { LIMITS } from "../../checking/rules";
import type { Arrival, Head, ReviewAction, Revision } from "../../engine/check-protocol";
import type { Engine } from "../../engine/client";
import type { Judges } from "../../models/judges";
import type { Access } from "./access";
import { type Checker, patternsFor } from "./checker";
import { secondOpinion } from "./second-opinion";
import type { Subject } from "./subject";

/** A source in a subject's record. `href` is its address, if it has one. */
export interface Place {
  subject: Subject;
  source: string;
  href: string | null;
}

const NO_ACCESS = "Citelens can’t see this tab yet. Press its toolbar button here, then “Use this tab”.";

/** Each method throws what the user should be told. */
export class Reviewer {
  /** The sources that are being fetched or read. */
  readonly working = new Set<string>();
  /** The texts that the user has supplied, by source. They stand in when it can't be fetched for a review. */
  readonly supplied = new Cache();

  constructor(
    private readonly engine: Engine,
    private readonly access: Access,
    private readonly checker: Checker,
    private readonly judges: Judges,
    private readonly onChange: () => void,
  ) {}

  /** Call it straight from a click. `onKept` comes before the re-check, which can take long. */
  async report(place: Place, citation: string, note: string, onKept: () => void): Promise<void> {
    const { subject } = place;
    const { key } = subject;
    const granted = this.askForHost(place);
    await subject.revise({ review: { citation, action: "report", note } });
    onKept();
    await this.busyWith(place, async () => {
      await granted;
      await subject.revise({ arrivals: await this.fetch(place), reported: citation }, key);
    });
  }

  /** Call it straight from a click. */
  async review(place: Place, review: ReviewAction): Promise<void> {
    if (review.action === "close") return place.subject.revise({ review });
    if (review.action !== "correct") return this.revise(place, { review });
    const granted = this.askForHost(place);
    await this.busyWith(place, async () => {
      await granted;
      await this.revise(place, { review, arrivals: await this.fetch(place) });
    });
  }

  /** Call it straight from a click. */
  async recheck(place: Place): Promise<void> {
    const granted = this.askForHost(place);
    await this.busyWith(place, async () => {
      await granted;
      await this.revise(place, { arrivals: await this.fetch(place), anew: !this.judges.current });
    });
  }

  async useFile(place: Place, file: File): Promise<void> {
    if (file.size > LIMITS.size) throw new Error(TOO_LARGE.detail);
    const body = new Uint8Array(await file.arrayBuffer());
    await this.supply(place, { head: { url: place.href ?? "", via: "file" }, body });
  }

  async useTab(place: Place, tabId: number): Promise<void> {
    const injection = { target: { tabId }, func: pageAsShown, injectImmediately: true };
    const page = (await chrome.scripting.executeScript(injection).catch(() => null))?.[0]?.result;
    if (!page) throw new Error(NO_ACCESS);
    if (page.type === "application/pdf")
      throw new Error("A PDF can’t be read from its tab. Save it, and use the file.");
    const head: Head = { url: place.href ?? "", via: "tab", finalUrl: page.url, contentType: "text/html" };
    const body = new TextEncoder().encode(page.html);
    if (body.length > LIMITS.size) throw new Error(TOO_LARGE.detail);
    await this.supply(place, { head, body });
  }

  private supply(place: Place, fetched: Fetched): Promise<void> {
    return this.busyWith(place, async () => {
      const reader = new Reader(this.engine, true);
      const result = await reader.read(fetched).finally(() => reader.close());
      if (!result.reached) throw new Error(result.detail ?? "It has no text.");
      this.supplied.put(place.source, result);
      await this.revise(place, { arrivals: [[[place.source], result]] });
    });
  }

  /** The change is kept at once, with the rules' verdicts. A model's follow. */
  private async revise({ subject }: Place, revision: Revision): Promise<void> {
    const { key } = subject;
    await subject.revise(revision);
    const matter = { subject, key, arrivals: revision.arrivals ?? [], citation: revision.review?.citation };
    const { words, hasFailed } = await secondOpinion(this.judges, matter);
    if (hasFailed) throw new Error(words);
  }

  /** The browser shows no prompt for a host that it has granted already. */
  private async askForHost({ href }: Place): Promise<void> {
    const address = href && !this.access.allSites && URL.parse(href);
    if (address) await this.access.request(patternsFor([address]));
  }

  private async fetch({ subject, source }: Place): Promise<Arrival[]> {
    const targets = (await this.checker.plan(subject, { source })).map((target) => ({ ...target, fresh: true }));
    const arrivals: Arrival[] = [];
    await this.checker.visit(targets, false, new AbortController().signal, async (all) => void arrivals.push(...all));
    return arrivals.map(([sources, result]) => [
      sources,
      result.reached ? result : (this.supplied.get(source) ?? result),
    ]);
  }

  private async busyWith({ source }: Place, work: () => Promise<void>): Promise<void> {
    this.working.add(source);
    this.onChange();
    try {
      await work();
    } finally {
      this.working.delete(source);
      this.onChange();
    }
  }
}

/** It runs in the tab, so it can use nothing else of this file. */
function pageAsShown(): { url: string; type: string; html: string } {
  return {
    url: location.href.split("#")[0] ?? "",
    type: document.contentType,
    html: document.documentElement.outerHTML,
  };
}
