import { localDay } from "../../base/dates.ts";
import type { Task } from "../../base/task.ts";
import type { Identity } from "../../homebox/identity.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { loadFonts } from "../../pdf/faces.ts";
import { shorten } from "../../pdf/fit.ts";
import { printedMoney } from "../../pdf/look.ts";
import { type Pdf, pdfText, writePdf } from "../../pdf/pdf.ts";
import { byRoom, roomOf } from "../rooms.ts";
import { type Block, FAINT, paginate } from "./blocks.ts";
import type { Photos } from "./photos.ts";
import { roomBlocks, totalRow } from "./schedule.ts";
import { summaryBlocks } from "./summary.ts";

const MARGIN = 42;
const FOOTER = 14;
const A4: [number, number] = [595.28, 841.89];
const LETTER: [number, number] = [612, 792];
/** The currency is the only sign of which paper is at hand. */
const LETTER_CURRENCIES = ["USD", "CAD", "MXN"];

export interface Inputs {
  items: Thing[];
  snapshot: Snapshot;
  identity: Identity;
  /** Printed under the summary. */
  notes: string[];
  photos: Photos;
}

/** Lays all pages out first, so that each can be numbered "of" and written out as soon as it is drawn. */
export async function insurersReport(
  { items, snapshot, identity, notes, photos }: Inputs,
  task: Task,
): Promise<{ pageCount: number; data: AsyncIterable<Uint8Array> }> {
  const { name, currency } = identity.collection;
  const byline = [name, identity.userName, localDay()].filter(Boolean).join(" · ");
  const printed = (item: Thing): string[] => [
    item.name,
    snapshot.path(item),
    item.description,
    item.manufacturer,
    item.modelNumber,
    item.serialNumber,
    item.purchaseFrom,
  ];
  await loadFonts([byline, ...notes, ...items.flatMap(printed)]);
  const size = LETTER_CURRENCIES.includes(currency) ? LETTER : A4;
  const width = size[0] - 2 * MARGIN;
  const height = size[1] - 2 * MARGIN;
  const rooms = byRoom(items, snapshot);
  const whole = roomOf("Total", items);
  const schedule = rooms.flatMap((room) => roomBlocks(room, snapshot, currency, width));
  Object.assign(schedule[0] ?? {}, { opensPage: true });
  Object.assign(schedule.at(-1) ?? {}, { staysWithNext: true });
  const pages = paginate(
    [
      ...summaryBlocks({ byline, currency, notes, whole, rooms }, snapshot, width),
      ...schedule,
      totalRow("Total worth", `${printedMoney(whole.worth.total)} ${currency}`, width, 12),
    ],
    height - FOOTER,
  );

  const photosOn = (page: Block[] = []) => Promise.all(page.map(({ photoOf }) => photoOf && photos.of(photoOf)));
  let coming = photosOn(pages[0]);
  const drawPage = async (pdf: Pdf, index: number): Promise<void> => {
    const pictures = await coming;
    coming = photosOn(pages[index + 1]);
    // The next page meets any failure, unless the report is given up before it.
    coming.catch(() => {});
    let top = MARGIN;
    for (const [at, block] of (pages[index] ?? []).entries()) {
      if (block.bookmark) pdf.outline.addItem(block.bookmark);
      block.draw(pdf.save().translate(MARGIN, top), pictures[at]);
      pdf.restore();
      top += block.height;
    }
    const baseline = MARGIN + height + 8;
    pdfText(pdf, shorten(`Home inventory · ${byline}`, FAINT, width - 90), MARGIN, baseline, FAINT);
    pdfText(pdf, `Page ${index + 1} of ${pages.length}`, MARGIN + width, baseline, { ...FAINT, anchor: "end" });
  };
  const pageCount = pages.length;
  return { pageCount, data: writePdf({ title: `Home inventory, ${name}`, size, pageCount, drawPage }, task) };
}
