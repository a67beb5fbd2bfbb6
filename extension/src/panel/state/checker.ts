// "Check sources": the permission that it needs, the run, and the words for what came of it.

import { mayFetch, patternOf } from "../../checking/fetcher";
import { Visitor } from "../../checking/visitor";
import type { Arrival, Choice, Target } from "../../engine/check-protocol";
import type { Engine } from "../../engine/client";
import type { Judges } from "../../models/judges";
import type { Settings } from "../../storage/settings";
import { plural } from "../words";
import { type Access, ALL_SITES } from "./access";
import { secondOpinion } from "./second-opinion";
import type { Subject } from "./subject";

/** A check that waits for the user to grant access: to all sites, or else to the cited hosts that it lacks. */
export interface Asking {
  subject: Subject;
  key: string;
  choice: Choice;
  to: "all" | "cited";
  lacking: URL[];
}

export class Checker {
  asking: Asking | null = null;
  readonly visitor: Visitor;

  constructor(
    private readonly engine: Engine,
    private readonly access: Access,
    private readonly settings: Settings,
    private readonly judges: Judges,
    private readonly onChange: () => void,
  ) {
    this.visitor = new Visitor(engine);
  }

  async start(subject: Subject, choice: Choice): Promise<void> {
    const { key } = subject;
    await this.access.ready;
    // Whatever makes the plan fail is told by the run.
    const lacking = this.access.allSites ? [] : await this.plan(subject, choice).then(notPermitted, () => []);
    if (!lacking.length) return this.run(subject, choice);
    subject.tasks.say(null);
    this.ask({ subject, key, choice, to: this.settings.now.citedHostsOnly ? "cited" : "all", lacking });
  }

  /** Call it straight from a click. */
  async allow(asking: Asking): Promise<void> {
    const granted = await this.access.request(asking.to === "all" ? ALL_SITES : patternsFor(asking.lacking));
    if (this.asking !== asking) return;
    if (!granted && asking.to === "all") return this.narrow(asking);
    this.ask(null);
    if (asking.subject.key === asking.key) await this.run(asking.subject, asking.choice);
  }

  narrow(asking: Asking): void {
    this.settings.set({ citedHostsOnly: true });
    this.ask({ ...asking, to: "cited" });
  }

  ask(asking: Asking | null): void {
    this.asking = asking;
    this.onChange();
  }

  async plan(subject: Subject, choice: Choice): Promise<Target[]> {
    const reading = await subject.settled();
    if (!reading) throw new Error("The answer is no longer there.");
    const { allowPrivate } = this.settings.now;
    return (await this.engine.ask({ kind: "plan", allowPrivate, ...choice }, reading.record)).targets;
  }

  async visit(targets: Target[], linksOnly: boolean, signal: AbortSignal, take: (all: Arrival[]) => Promise<void>) {
    await this.access.ready;
    const { allowPrivate } = this.settings.now;
    await this.visitor.visit(targets, { allSites: this.access.allSites, allowPrivate, linksOnly, signal }, take);
  }

  private run(subject: Subject, choice: Choice): Promise<void> {
    const { key } = subject;
    const { linksOnly = false } = choice;
    const [doing, noun] = linksOnly ? ["Tested", "link"] : ["Checked", "source"];
    return subject.tasks.run("Starting the check", async ({ signal, report }) => {
      const targets = await this.plan(subject, choice);
      const total = targets.flatMap((target) => target.sources).length;
      let [done, reached] = [0, 0];
      const tell = () => report(`${doing} ${done} of ${plural(total, noun)}`, done / (total || 1));
      tell();
      const judge = linksOnly ? null : await this.judges.chosen();
      const read: Arrival[] = [];
      await this.visit(targets, linksOnly, signal, async (arrivals) => {
        await subject.revise({ arrivals, anew: !judge }, key);
        if (judge) read.push(...arrivals);
        for (const [sources, result] of arrivals) {
          done += sources.length;
          reached += result.reached ? sources.length : 0;
        }
        tell();
      });
      const outcome = `${linksOnly ? "Reached" : "Read"} ${reached} of ${plural(total, noun)}.`;
      if (!judge) return outcome;
      judge.forget(); // or a reply that was no use would never be asked for again
      const { words } = await secondOpinion(this.judges, { subject, key, arrivals: read }, { signal, report });
      return `${outcome} ${words}`.trimEnd();
    });
  }
}

export async function notPermitted(targets: Target[]): Promise<URL[]> {
  const addresses = targets.flatMap((target) => (target.request && URL.parse(target.request)) || []);
  const permitted = await Promise.all(addresses.map(mayFetch));
  return addresses.filter((_, index) => !permitted[index]);
}

/** With the commonest redirects: to https, and to or from www. */
export function patternsFor(addresses: URL[]): string[] {
  // The browser refuses the whole request over one host that makes no pattern, or that would make a wildcard.
  const named = addresses.filter(({ hostname }) => /^[\w.-]+$|^\[/.test(hostname));
  const patterns = named.flatMap((address) => {
    const bare = address.hostname.replace(/^www\.(?=.+\.)/, "");
    const hosts = /\.[a-z][\w-]*$/.test(bare) ? [bare, `www.${bare}`] : [bare];
    return [patternOf(address), ...hosts.flatMap((host) => [`https://${host}/*`, `${address.protocol}//${host}/*`])];
  });
  return [...new Set(patterns)];
}
