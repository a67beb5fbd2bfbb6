// From a response to its result. Python reads it, and the browser parses it if it is a page.

import { captureWith } from "../capture/capture";
import type { Result } from "../engine/check-protocol";
import { Engine, StartError } from "../engine/client";
import type { Fetched } from "./fetcher";
import { isPdf, keepOriginal } from "./originals";
import { SOURCE_PLAN } from "./rules";

const HEAVY_BYTES = 2_000_000;
const HEAVY_SECONDS = 120;

export class Reader {
  /** A long PDF takes many seconds, which would hold up every export and tab. So it gets a worker that can be ended. */
  private readonly aside = new Engine();
  private asideFree: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly engine: Engine,
    private readonly allowPrivate: boolean,
  ) {}

  async read(fetched: Fetched): Promise<Result> {
    try {
      const result = await (isHeavy(fetched.body) ? this.readAside(fetched) : this.readIn(this.engine, fetched));
      keepOriginal(result, fetched.body);
      return result;
    } catch (error) {
      if (this.closed || error instanceof StartError) throw error;
      const detail = `The source could not be read: ${(error as Error).message.trim().split("\n").at(-1)}`;
      return this.readIn(this.engine, {
        head: { ...fetched.head, failure: "unsupported", detail },
        body: new Uint8Array(),
      });
    }
  }

  close(): void {
    this.closed = true;
    this.aside.stop("It was cancelled.");
  }

  private readAside(fetched: Fetched): Promise<Result> {
    const reading = this.asideFree.then(() => {
      if (this.closed) throw new Error("It was cancelled.");
      const timer = setTimeout(() => this.aside.stop(`it took over ${HEAVY_SECONDS} s.`), HEAVY_SECONDS * 1000);
      return this.readIn(this.aside, fetched).finally(() => clearTimeout(timer));
    });
    this.asideFree = reading.catch(() => {});
    return reading;
  }

  private async readIn(engine: Engine, { head, body }: Fetched): Promise<Result> {
    const { allowPrivate } = this;
    const found = await engine.ask({ kind: "response", head, allowPrivate }, body);
    if (found.kind === "result") return found;
    if (this.closed) throw new Error("It was cancelled.");
    return engine.ask({ kind: "page", head, allowPrivate }, captureSource(found.text));
  }
}

function isHeavy(body: Uint8Array): boolean {
  return body.length > HEAVY_BYTES || isPdf(body);
}

/** The document is inert: it runs no script and loads nothing. */
function captureSource(html: string): string {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  // An element named "title" or "firstChild" would take the place of that property of its document or form.
  for (const each of Document.prototype.querySelectorAll.call(parsed, "[name]:not(meta), form [id]")) {
    Element.prototype.removeAttribute.call(each, "name");
    if (each.id in HTMLFormElement.prototype) Element.prototype.removeAttribute.call(each, "id");
  }
  return captureWith(SOURCE_PLAN, parsed, null);
}
