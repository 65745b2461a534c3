import { Failure } from "../base/failure.ts";
import { serveJob } from "../base/isolate.ts";
import type { Document, Drawing, DrawingOptions, PdfJob } from "./documents.ts";
import { MAX_CHARACTERS } from "./limits.ts";
import { draw, enteredText, type Pdf, pictureShare, printedText, withPage, withPdf } from "./pdfium.ts";

const MAX_PAGES = 3000;
/** Well within the thread's deadline, so that a long manual gives its first part instead of nothing. */
const MAX_READING_MS = 15_000;
/** A scanner's footer or a browser's header is shorter than this. */
const MAX_STAMP_CHARACTERS = 300;
/** A till receipt on a sheet of A4 covers about this much, and a logo less. */
const MIN_SCAN_SHARE = 0.15;

function read(pdf: Pdf): Document {
  const until = Date.now() + MAX_READING_MS;
  const document: Document = { pages: [], pageCount: pdf.pageCount, scans: [], isDrawable: true };
  let room = MAX_CHARACTERS;
  for (let number = 1; number <= Math.min(pdf.pageCount, MAX_PAGES) && room > 0 && Date.now() < until; number++) {
    const { text, isScan } = readPage(pdf, number);
    document.pages.push(text.slice(0, room));
    if (isScan) document.scans.push(number);
    room -= text.length;
  }
  return document;
}

function readPage(pdf: Pdf, number: number): { text: string; isScan: boolean } {
  const found = withPage(pdf, number, (page) => {
    const printed = tidy(printedText(page));
    const isScan = printed === "" || (printed.length <= MAX_STAMP_CHARACTERS && pictureShare(page) >= MIN_SCAN_SHARE);
    return { text: [printed, ...enteredText(pdf, page).map(tidy)].join("\n").trim(), isScan };
  });
  return found ?? { text: "", isScan: true };
}

/** A font that does not say which letters it draws gives control characters. */
function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
}

function drawPages(pdf: Pdf, { pages, longestSide, crop = [0, 0, 100, 100] }: DrawingOptions): Drawing {
  const pictures = pages
    .filter((number) => number <= pdf.pageCount)
    .map((number) => {
      const pixels = withPage(pdf, number, (page) => draw(pdf, page, longestSide, crop));
      if (!pixels) throw new Failure(`Page ${number} of the PDF is damaged, and cannot be drawn.`);
      return pixels;
    });
  return { pictures, pageCount: pdf.pageCount };
}

async function work({ bytes, drawing }: PdfJob): Promise<Document | Drawing> {
  try {
    return withPdf(bytes, (pdf) => (drawing ? drawPages(pdf, drawing) : read(pdf)));
  } catch (error) {
    throw error instanceof Failure ? error : new Failure("The PDF is damaged, and cannot be read.");
  }
}

// Pixels are handed over: copies of them would pile up here, and have the thread ended and started again.
await serveJob(work, (result) =>
  "pictures" in result ? result.pictures.map(({ data }) => data.buffer as ArrayBuffer) : [],
);
