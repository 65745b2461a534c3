import type { Task } from "../../base/task.ts";
import { shorten } from "../../pdf/fit.ts";
import { type Pdf, pdfText, writePdf } from "../../pdf/pdf.ts";
import { type Block, FAINT, type Pictures, paginate } from "./blocks.ts";

const MARGIN = 42;
const FOOTER = 14;
const A4: [number, number] = [595.28, 841.89];
const LETTER: [number, number] = [612, 792];
/** The currency is the only sign of which paper is at hand. */
const LETTER_CURRENCIES = ["USD", "CAD", "MXN"];

/** What a document says of itself. */
export interface Front {
  title: string;
  /** Whose things, and when. */
  byline: string;
  /** The owner's own lines, such as an address and a policy number. */
  details: string[];
  currency: string;
  notes: string[];
}

export interface Printed {
  pageCount: number;
  data: AsyncIterable<Uint8Array>;
}

export function textsOf({ title, byline, details, notes }: Front): string[] {
  return [title, byline, ...details, ...notes];
}

/** The paper's size, and the room for blocks on it, in points. */
export function paperFor(currency: string): { size: [number, number]; width: number; height: number } {
  const size = LETTER_CURRENCIES.includes(currency) ? LETTER : A4;
  return { size, width: size[0] - 2 * MARGIN, height: size[1] - 2 * MARGIN - FOOTER };
}

/** Lays all pages out first, so that each can be numbered "of" and written out as soon as it is drawn. */
export function print(blocks: Block[], { title, byline, currency }: Front, task: Task): Printed {
  const { size, width, height } = paperFor(currency);
  const pages = paginate(blocks, height);
  const footer = shorten(`${title} · ${byline}`, FAINT, width - 90);
  const picturesOn = (page: Block[] = []): Promise<Pictures[]> =>
    Promise.all(page.map((block) => block.loadPictures?.() ?? []));
  let coming: Promise<Pictures[]> | undefined;
  const drawPage = async (pdf: Pdf, index: number): Promise<void> => {
    const pictures = await (coming ?? picturesOn(pages[index]));
    coming = picturesOn(pages[index + 1]);
    // The next page meets any failure, unless the document is given up before it.
    coming.catch(() => {});
    let top = MARGIN;
    for (const [at, block] of (pages[index] ?? []).entries()) {
      if (block.bookmark) pdf.outline.addItem(block.bookmark);
      block.draw(pdf.save().translate(MARGIN, top), pictures[at] ?? []);
      pdf.restore();
      top += block.height;
    }
    const baseline = MARGIN + height + FOOTER + 8;
    pdfText(pdf, footer, MARGIN, baseline, FAINT);
    pdfText(pdf, `Page ${index + 1} of ${pages.length}`, MARGIN + width, baseline, { ...FAINT, anchor: "end" });
  };
  return { pageCount: pages.length, data: writePdf({ title, size, pageCount: pages.length, drawPage }, task) };
}
