// Draws a PDF's pages with pdf.js, which is loaded on first use. It gets bytes, and so requests nothing of a site.
// Only a page's picture and text are drawn: no script, form or link of the file comes to life.

import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";

const FOLDER = `${location.origin}/vendor/pdfjs/`;
const MOST_PIXELS = 16_000_000;

const library = () => import("/vendor/pdfjs/pdf.min.mjs");

/** It is closed when `signal` aborts. */
export async function openPdf(bytes: Uint8Array, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const { getDocument, GlobalWorkerOptions, VerbosityLevel } = await library();
  signal.throwIfAborted();
  GlobalWorkerOptions.workerSrc = `${FOLDER}pdf.worker.min.mjs`;
  const loading = getDocument({
    data: bytes.slice(), // it is handed over to the worker
    cMapUrl: `${FOLDER}cmaps/`,
    standardFontDataUrl: `${FOLDER}standard_fonts/`,
    wasmUrl: `${FOLDER}wasm/`,
    useWorkerFetch: true,
    verbosity: VerbosityLevel.ERRORS,
  });
  signal.addEventListener("abort", () => loading.destroy().catch(() => {}));
  return loading.promise;
}

/** Lays the page's words, unseen, over where they are printed. The layer's size follows `--total-scale-factor`. */
export async function layText(page: PDFPageProxy): Promise<{ layer: HTMLElement; pieces: HTMLElement[] }> {
  const { TextLayer } = await library();
  const layer = document.createElement("div");
  layer.className = "text-layer";
  const viewport = page.getViewport({ scale: 1 });
  const text = new TextLayer({ textContentSource: await page.getTextContent(), container: layer, viewport });
  await text.render();
  return { layer, pieces: text.textDivs };
}

export async function paint(page: PDFPageProxy, scale: number, signal: AbortSignal): Promise<HTMLCanvasElement> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({
    scale: Math.min(scale * devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height))),
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
  const painting = page.render({ canvas, viewport });
  signal.addEventListener("abort", () => painting.cancel());
  await painting.promise;
  return canvas;
}
