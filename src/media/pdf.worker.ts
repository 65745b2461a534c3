import { extractImages, getDocumentProxy } from "unpdf";
import { Failure } from "../base/failure.ts";
import { serveJob } from "../base/isolate.ts";
import type { Document, PdfJob } from "./documents.ts";
import type { Pixels } from "./images.ts";
import { MAX_CHARACTERS, MAX_PIXELS } from "./limits.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const MAX_PAGES = 3000;
/** Well within the thread's deadline, so that a long manual gives its first part instead of nothing. */
const READING_MS = 15_000;

// PDF.js then unpacks by itself, in large buffers that go back to the system when a bomb ends the thread.
Reflect.deleteProperty(globalThis, "DecompressionStream");

async function readText(pdf: Pdf): Promise<Document> {
  const until = Date.now() + READING_MS;
  const pages: string[] = [];
  let room = MAX_CHARACTERS;
  while (pages.length < Math.min(pdf.numPages, MAX_PAGES) && room > 0 && Date.now() < until) {
    const text = await textOf(pdf, pages.length + 1).catch(() => "");
    pages.push(text.slice(0, room));
    room -= text.length;
  }
  return { pages, pageCount: pdf.numPages };
}

async function textOf(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const items: { str?: string; hasEOL?: boolean }[] = (await page.getTextContent()).items;
  page.cleanup();
  const pieces = items.map(({ str = "", hasEOL }) => (hasEOL ? `${str}\n` : str));
  return pieces.join("").trim();
}

async function readScan(pdf: Pdf, number: number): Promise<Pixels | undefined> {
  const [largest] = (await extractImages(pdf, number)).sort((a, b) => b.width * b.height - a.width * a.height);
  if (!largest) return undefined;
  const { data, width, height, channels } = largest;
  return { data, width, height, channels, turn: (await pdf.getPage(number)).rotate };
}

await serveJob(async ({ bytes, scanOf }: PdfJob) => {
  try {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, maxImageSize: MAX_PIXELS });
    return await (scanOf ? readScan(pdf, scanOf) : readText(pdf));
  } catch (error) {
    const isLocked = (error as Error).name === "PasswordException";
    throw new Failure(isLocked ? "The PDF is locked with a password." : "The PDF is damaged, and cannot be read.");
  }
});
