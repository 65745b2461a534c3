import { MEGABYTE } from "../base/bytes.ts";
import { isolate } from "../base/isolate.ts";
import type { Pixels } from "./images.ts";
import { MAX_CHARACTERS } from "./limits.ts";

export interface Document {
  /** The text of each page. There are fewer than `pageCount` if the rest lie past a limit. */
  pages: string[];
  pageCount: number;
}

export interface PdfJob {
  bytes: Uint8Array;
  scanOf?: number;
}

const TEXT_PAGE_CHARACTERS = 4000;

export function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<Document> {
  return inWorker({ bytes }, 200, signal);
}

/** The largest picture on a page, which for a scan is the page itself. */
export function readScan(bytes: Uint8Array, page: number, signal?: AbortSignal): Promise<Pixels | undefined> {
  return inWorker({ bytes, scanOf: page }, 400, signal);
}

/** Cuts a text file into pages, at line ends where it has them. */
export function readText(bytes: Uint8Array): Document {
  const text = new TextDecoder().decode(bytes);
  const pages: string[] = [];
  let start = 0;
  while (start < text.length) {
    const chunk = text.slice(start, start + TEXT_PAGE_CHARACTERS).replace(/(?<=.)[\ud800-\udbff]$/s, "");
    const lineEnd = chunk.lastIndexOf("\n") + 1;
    const page = start + chunk.length < text.length && lineEnd > chunk.length / 2 ? chunk.slice(0, lineEnd) : chunk;
    pages.push(page);
    start += page.length;
  }
  return { pages: pages.slice(0, MAX_CHARACTERS / TEXT_PAGE_CHARACTERS), pageCount: pages.length };
}

/** `working` is the memory allowed besides the thread's copies of the file, in megabytes. */
function inWorker<Result>(job: PdfJob, working: number, signal?: AbortSignal): Promise<Result> {
  const megabytes = working + Math.floor((2 * job.bytes.length) / MEGABYTE);
  return isolate(new URL("./pdf.worker.ts", import.meta.url), job, { seconds: 25, megabytes, signal });
}
