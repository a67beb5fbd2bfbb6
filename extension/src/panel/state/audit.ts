// The page audit: what the user has chosen, the access that it needs, the run, and its report.

import { Cache } from "../../checking/cache";
import type { AnswerChoice, AuditPlan, AuditReport } from "../../engine/audit-protocol";
import type { Result } from "../../engine/check-protocol";
import { reasonOf } from "../../errors";
import { plural } from "../words";
import { ALL_SITES } from "./access";
import { type Given, Pages } from "./audit-pages";
import { notPermitted, patternsFor } from "./checker";
import type { Store } from "./store";
import { type Progress, Tasks } from "./tasks";

const CACHED_MS = 60 * 60 * 1000;
const IN_FLIGHT = 16; // responses that may wait to be read
const auditors = new WeakMap<Store, Auditor>();

/** It outlasts its screen, so that a look at the citations loses nothing. */
export function auditorOf(store: Store): Auditor {
  const auditor = auditors.get(store) ?? new Auditor(store);
  auditors.set(store, auditor);
  return auditor;
}

export class Auditor {
  /** Null while they are being listed. */
  answers: AnswerChoice[] | null = null;
  answer = "";
  prompt = "";
  address = "";
  /** It takes the place of the address. */
  given: Given | null = null;
  /** The audit waits for access: to all sites, or else to the hosts that it lacks. */
  asking: { to: "all" | "cited"; lacking: URL[] } | null = null;
  report: AuditReport | null = null;
  problem: string | null = null;
  readonly tasks: Tasks;
  /** A copy, since the user goes to other tabs while the audit shows. */
  private record = "";
  private yours: { result: Result; name: string; url: string | null } | null = null;
  /** What the last run fetched of the cited pages, by source. */
  private cited = new Map<string, Result>();
  /** The cited pages that the user has handed over, by source. */
  readonly supplied = new Map<string, Result>();
  /** So that auditing again, after a change to the user's page, fetches only that. */
  private readonly cache = new Cache(CACHED_MS);

  constructor(private readonly store: Store) {
    this.tasks = new Tasks(() => store.onChange());
  }

  /** Takes up the answers that the panel shows. It is called while drawing, so it draws only after its first wait. */
  async open(): Promise<void> {
    const { subject } = this.store;
    const earlier = this.answer;
    Object.assign(this, { answers: null, asking: null, problem: null });
    try {
      const record = (await subject?.settled())?.record;
      const answers = record ? (await this.store.engine.ask({ kind: "audit.answers" }, record)).answers : [];
      // The same words can be pasted again with other links, so an answer's id does not show that nothing changed.
      if (record !== this.record) {
        this.tasks.cancel();
        this.record = record ?? "";
        this.report = null;
        this.supplied.clear();
      }
      this.set({ answers });
      if (!answers.some((each) => each.id === earlier)) this.choose(answers.at(-1)?.id ?? "");
    } catch (error) {
      this.set({ answers: [], problem: reasonOf(error) });
    }
  }

  set(fields: Partial<Auditor>): void {
    Object.assign(this, fields);
    this.store.onChange();
  }

  choose(answer: string): void {
    this.set({ answer, prompt: this.answers?.find((each) => each.id === answer)?.prompt ?? "", asking: null });
  }

  async start(): Promise<void> {
    const { access, checks } = this.store;
    this.set({ problem: null, asking: null });
    try {
      await access.ready;
      const { yours, cited } = await this.plan();
      const lacking = access.allSites ? [] : await notPermitted([...(yours ? [yours] : []), ...cited]);
      if (!lacking.length) return await this.run();
      this.set({ asking: { to: checks.settings.now.citedHostsOnly ? "cited" : "all", lacking } });
    } catch (error) {
      this.set({ problem: reasonOf(error) });
    }
  }

  /** Call it straight from a click. */
  async allow(): Promise<void> {
    const { asking } = this;
    if (!asking) return;
    const granted = await this.store.access.request(asking.to === "all" ? ALL_SITES : patternsFor(asking.lacking));
    if (this.asking !== asking) return;
    if (!granted && asking.to === "all") return this.narrow();
    this.set({ asking: null });
    await this.run();
  }

  narrow(): void {
    this.store.checks.settings.set({ citedHostsOnly: true });
    this.set({ asking: this.asking && { ...this.asking, to: "cited" } });
  }

  /** For a cited page that could not be fetched. */
  supply(source: string, url: string | null, given: Given): Promise<void> {
    return this.withPages("Reading the page", async (pages) => {
      const result = await pages.take(given, url ?? "");
      if (!result.reached) throw new Error(`${given.name} could not be read. ${result.detail}`);
      this.supplied.set(source, result);
    });
  }

  private plan(): Promise<AuditPlan> {
    const { allowPrivate } = this.store.checks.settings.now;
    const address = this.given ? null : this.address;
    return this.store.engine.ask({ kind: "audit.plan", answer: this.answer, address, allowPrivate }, this.record);
  }

  private run(): Promise<void> {
    return this.withPages("Reading your page", async (pages, { report }) => {
      const { given } = this;
      const { yours, cited } = await this.plan();
      const result = given ? await pages.take(given) : yours && (await pages.fetch(yours));
      if (!result?.reached) {
        const hint = given ? "" : " Open it in a tab, or save it, and give that.";
        throw new Error(`Your page could not be read. ${result?.detail}${hint}`);
      }
      const read = new Map<string, Result>();
      const tell = () => report(`Read ${read.size} of ${plural(cited.length, "cited page")}`, read.size / cited.length);
      const queue = cited.values();
      const work = async () => {
        for (const target of queue) {
          const [source = "", url] = [target.sources[0], target.url ?? ""];
          const known = this.supplied.get(source) ?? (target.request && this.cache.get(url));
          const result = known || (await pages.fetch(target));
          if (!known) this.cache.put(url, result);
          read.set(source, result);
          tell();
        }
      };
      await Promise.all(Array.from({ length: IN_FLIGHT }, work));
      this.yours = { result, name: given?.name ?? yours?.url ?? "", url: yours?.url ?? null };
      this.cited = read;
    });
  }

  /** Runs `work`, then makes the report of what is now known. */
  private withPages(label: string, work: (pages: Pages, progress: Progress) => Promise<void>): Promise<void> {
    const { access, checks } = this.store;
    return this.tasks.run(label, async (progress) => {
      const pages = new Pages(access.allSites, checks.settings.now.allowPrivate, progress.signal);
      this.set({ problem: null });
      try {
        await work(pages, progress);
        progress.signal.throwIfAborted();
        progress.report("Comparing the pages", null);
        this.report = await this.compare(pages);
      } catch (error) {
        if (!progress.signal.aborted) this.problem = reasonOf(error);
      } finally {
        pages.close();
      }
      return "";
    });
  }

  private compare(pages: Pages): Promise<AuditReport> {
    const { yours, answer, prompt } = this;
    if (!yours) throw new Error("Your page has not been read.");
    const cited = [...this.cited, ...this.supplied].map(
      ([source, result]) => `[${JSON.stringify(source)},${result.json}]`,
    );
    const payload = `{"record":${this.record},"yours":${yours.result.json},"cited":[${cited}]}`;
    return pages.engine.ask({ kind: "audit.report", answer, prompt, name: yours.name, url: yours.url }, payload);
  }
}
