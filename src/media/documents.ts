import { MEGABYTE } from "../base/bytes.ts";
import { isolate } from "../base/isolate.ts";
import type { Box, Pixels } from "./images.ts";
import { MAX_CHARACTERS } from "./limits.ts";

export interface Document {
  /** The text of each page. There are fewer than `pageCount` if the rest lie past a limit. */
  pages: string[];
  pageCount: number;
  /** The numbers of the pages that must be looked at: they have no text, or only a stamp beside a picture. */
  scans: number[];
  /** A PDF's pages can be drawn, and a text file's cannot. */
  isDrawable: boolean;
}

export interface DrawingOptions {
  /** Counted from 1. Those past the end are left out. */
  pages: number[];
  /** In pixels. */
  longestSide: number;
  crop?: Box;
}

export interface Drawing {
  pictures: Pixels[];
  pageCount: number;
}

export interface PdfJob {
  bytes: Uint8Array;
  /** Without this, the job is to read the text. */
  drawing?: DrawingOptions;
}

const TEXT_PAGE_CHARACTERS = 4000;

export function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<Document> {
  return inWorker({ bytes }, 200, signal);
}

/** Pages as they look, with what is filled in on them. */
export function drawPages(bytes: Uint8Array, drawing: DrawingOptions, signal?: AbortSignal): Promise<Drawing> {
  return inWorker({ bytes, drawing }, 400, signal);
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
  return {
    pages: pages.slice(0, MAX_CHARACTERS / TEXT_PAGE_CHARACTERS),
    pageCount: pages.length,
    scans: [],
    isDrawable: false,
  };
}

/** `working` is the memory allowed besides the thread's copies of the file, in megabytes. */
function inWorker<Result>(job: PdfJob, working: number, signal?: AbortSignal): Promise<Result> {
  const megabytes = working + Math.floor((2 * job.bytes.length) / MEGABYTE);
  return isolate(new URL("./pdf.worker.ts", import.meta.url), job, { seconds: 25, megabytes, signal, linger: true });
}
