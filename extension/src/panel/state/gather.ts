// Adds to a capture what only the live page has. py/citelens/readers/live/__init__.py describes the fields.

import { covers, siteOfPlan } from "../../capture/sites";
import type { Core } from "../../core/client";
import type { Reading } from "../../core/protocol";
import type { FrameWorld } from "../../page/frame";
import type { Captured } from "../../page/protocol";
import type { Access } from "./access";
import type { PageLink } from "./page-link";

/** Values are JSON. Captures run to megabytes, so they are joined as text and only Python parses them. */
export type Fields = Record<string, string | null>;

export function withFields(json: string, fields: Fields): string {
  const added = members(fields);
  return added ? `${json.slice(0, -1)},${added}}` : json;
}

export function jsonObject(fields: Fields): string | null {
  const all = members(fields);
  return all ? `{${all}}` : null;
}

function members(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([name, json]) => (json ? `${JSON.stringify(name)}:${json}` : []))
    .join(",");
}

export class Gatherer {
  constructor(
    private readonly core: Core,
    private readonly access: Access,
    private readonly tabId: number,
    readonly link: PageLink,
  ) {}

  read(json: string, capturedAt: string | null = null, targets?: Record<string, string>): Promise<Reading> {
    return this.core.ask({ kind: "readings.capture", capturedAt, live: true, targets }, json);
  }

  /** The props of the chips that Python found incomplete, and the frames. Neither touches the page if none is. */
  async fields(captured: Captured, chips: string[]): Promise<Fields> {
    const [props, frames] = await Promise.all([this.props(captured, chips), this.frames(captured)]);
    return { props, frames };
  }

  private async props({ plan }: Captured, chips: string[]): Promise<string | null> {
    if (!chips.length || !siteOfPlan(plan)?.has_props) return null;
    const injection = { target: { tabId: this.tabId }, files: ["props.js"], injectImmediately: true };
    // The script answers once, so of two readings that overlap, the later would get nothing.
    return navigator.locks.request(`props of tab ${this.tabId}`, async () => {
      const injected = await chrome.scripting.executeScript({ ...injection, world: "MAIN" }).catch(() => null);
      return injected && this.link.call("props", chips);
    });
  }

  private async frames({ plan, url, frames }: Captured): Promise<string | null> {
    if (!frames.length) return null;
    await this.access.ready;
    const site = this.access.framed.find((each) => each.plan === plan);
    if (!site) return null;
    const { tabId } = this;
    const inject = chrome.scripting.executeScript;
    const injectImmediately = true;
    const found: Fields = {};
    try {
      const places = await inject({ target: { tabId, allFrames: true }, func: placeOfFrame, injectImmediately });
      for (const { frameId, result: place } of places) {
        const key = place && covers(site.frames, place.url) && frames.find(([, index]) => index === place.index)?.[0];
        if (!key) continue;
        const target = { tabId, frameIds: [frameId] };
        await inject({ target, files: ["frame.js"], injectImmediately });
        const json = (await inject({ target, func: captureFrame, args: [url], injectImmediately }))[0]?.result;
        if (json && json.length > (found[key]?.length ?? 0)) found[key] = json;
      }
    } catch {
      // A frame that goes away meanwhile stays a gap.
    }
    return jsonObject(found);
  }
}

// These two run in frames, so they can use nothing else of this file.

/** Which of the page's frames this is, or is inside. */
function placeOfFrame(): { url: string; index: number } {
  let outer: Window = window;
  while (outer.parent !== top) outer = outer.parent;
  const siblings = Array.from({ length: outer.parent.length }, (_, index) => outer.parent[index]);
  return { url: location.href, index: siblings.indexOf(outer) };
}

function captureFrame(pageUrl: string): string | undefined {
  return (globalThis as FrameWorld).citelensFrame?.(pageUrl);
}
