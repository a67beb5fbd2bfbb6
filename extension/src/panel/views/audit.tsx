// The page audit: the form that asks for the user's page, and then the report.

import { useMemo } from "preact/hooks";
import { type Auditor, auditorOf } from "../state/audit";
import type { Store } from "../state/store";
import type { Say } from "./app";
import { GivePage } from "./audit-give";
import { AuditResult } from "./audit-result";
import { IconButton } from "./icon";
import { Message } from "./states";

const HOSTS_NAMED = 4;

export function PageAudit({ store, say }: { store: Store; say: Say }) {
  const auditor = auditorOf(store);
  useMemo(() => auditor.open(), [auditor]);
  const { answers, report, problem, asking } = auditor;
  if (!answers) return <p class="loading">Opening the audit…</p>;
  if (!answers.length) {
    return (
      <Message icon="search" title="No cited page to compare with">
        <p>{problem ?? "An audit sets your page beside the pages that an answer cites. Open such an answer first."}</p>
      </Message>
    );
  }
  const state = (
    <>
      {asking && <Consent auditor={auditor} {...asking} />}
      <Working auditor={auditor} />
      {problem && (
        <p class="caution" role="alert">
          {problem}
        </p>
      )}
    </>
  );
  return (
    <div class="audit">
      {report ? (
        <AuditResult store={store} auditor={auditor} report={report} say={say}>
          {state}
        </AuditResult>
      ) : (
        <>
          <Form store={store} auditor={auditor} />
          {state}
        </>
      )}
    </div>
  );
}

function Form({ store, auditor }: { store: Store; auditor: Auditor }) {
  const { answers, given } = auditor;
  const submit = (event: Event) => {
    event.preventDefault();
    auditor.start();
  };
  return (
    <form onSubmit={submit}>
      <p>Set your page beside the pages that this answer cites, and see what they have that yours lacks.</p>
      <fieldset disabled={!!auditor.tasks.current || !!auditor.asking}>
        {given ? (
          <div>
            <p class="audit-label">Your page</p>
            <div class="outcome">
              <p>
                {given.kind === "tab" ? "Tab" : "File"}: <bdi>{given.name}</bdi>
              </p>
              <IconButton icon="close" label="Give an address instead" onClick={() => auditor.set({ given: null })} />
            </div>
          </div>
        ) : (
          <label>
            <span class="audit-label">Your page</span>
            <input
              type="text"
              inputMode="url"
              spellcheck={false}
              required
              pattern=".*\S.*"
              placeholder="https://example.com/page"
              value={auditor.address}
              onInput={(event) => auditor.set({ address: event.currentTarget.value })}
            />
          </label>
        )}
        <GivePage store={store} onGiven={(chosen) => auditor.set({ given: chosen, problem: null })} />
        {answers && answers.length > 1 && (
          <label>
            <span class="audit-label">Answer</span>
            <select value={auditor.answer} onChange={(event) => auditor.choose(event.currentTarget.value)}>
              {answers.map((each) => (
                <option key={each.id} value={each.id}>
                  {each.label}
                </option>
              ))}
            </select>
          </label>
        )}
        <label>
          <span class="audit-label">Prompt</span>
          <textarea
            dir="auto"
            rows={2}
            placeholder="Needed for the topic and the query terms"
            value={auditor.prompt}
            onInput={(event) => auditor.set({ prompt: event.currentTarget.value })}
          />
        </label>
        <button type="submit" class="button primary">
          Audit
        </button>
      </fieldset>
    </form>
  );
}

function Consent({ auditor, to, lacking }: { auditor: Auditor } & NonNullable<Auditor["asking"]>) {
  const hosts = [...new Set(lacking.map((address) => address.hostname.replace(/^www\./, "")))];
  const others = hosts.length > HOSTS_NAMED ? ` and ${hosts.length - HOSTS_NAMED} more` : "";
  return (
    <section class="recovery consent" aria-label="Access for the audit">
      <p>
        {to === "all"
          ? "To audit, Citelens fetches the pages. Redirects can lead anywhere, so it asks for access to all sites, " +
            "once. Each site sees a request from you, without cookies or a referrer."
          : `Citelens can audit with access to these sites only: ${hosts.slice(0, HOSTS_NAMED).join(", ")}${others}. ` +
            "A page that redirects elsewhere is then not read."}
      </p>
      <div class="offers">
        <button key={to} type="button" class="button primary" ref={focus} onClick={() => auditor.allow()}>
          {to === "all" ? "Allow all sites" : "Allow these sites"}
        </button>
        {to === "all" && (
          <button type="button" class="button" onClick={() => auditor.narrow()}>
            These sites only
          </button>
        )}
        <button type="button" class="button" onClick={() => auditor.set({ asking: null })}>
          Not now
        </button>
      </div>
    </section>
  );
}

function Working({ auditor: { tasks } }: { auditor: Auditor }) {
  if (!tasks.current) return null;
  const { label, share } = tasks.current;
  return (
    <div class="recovery task">
      <p role="status">{label}…</p>
      <button type="button" class="text-button" onClick={() => tasks.cancel()}>
        Cancel
      </button>
      {share === null ? <progress key="unknown" aria-label={label} /> : <progress aria-label={label} value={share} />}
    </div>
  );
}

function focus(button: HTMLElement | null): void {
  button?.focus();
}
