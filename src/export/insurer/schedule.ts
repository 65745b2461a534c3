import { plural } from "../../base/text.ts";
import { costOf } from "../../inventory/money.ts";
import { statusOf } from "../../inventory/references.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import { isOwned, type Thing } from "../../inventory/thing.ts";
import { COLORS, printedMoney } from "../../pdf/look.ts";
import type { Pdf } from "../../pdf/pdf.ts";
import type { Room } from "../rooms.ts";
import { type Block, BODY, type Cell, FAINT, type Paragraph, row, rule, STRONG } from "./blocks.ts";
import { photoIdsOf } from "./photos.ts";

const PHOTO_SIDE = 48;
const GUTTER = 8;

/** One room: its heading, a row for each item, and the subtotal. */
export function roomBlocks(room: Room, snapshot: Snapshot, currency: string, width: number): Block[] {
  const indent = room.items.some((item) => photoIdsOf(item).length > 0) ? PHOTO_SIDE + GUTTER : 0;
  const widths = [width - indent - 306 - 3 * GUTTER, 122, 94, 90];
  const cellsOf = (columns: Paragraph[][]): Cell[] =>
    columns.map((paragraphs, at) => ({
      x: widths.slice(0, at).reduce((x, before) => x + before + GUTTER, indent),
      width: widths[at] ?? 0,
      paragraphs,
      isRight: at === widths.length - 1,
    }));
  const titles = ["Item", "Maker, model and serial", "Purchase", `Worth, ${currency}`];
  const heading = (name: string): Block => {
    const title = row([{ x: 0, width, paragraphs: [[name, { ...STRONG, size: 13, color: COLORS.accent }, 2]] }], {
      above: 12,
      below: 2,
    });
    const header = row(cellsOf(titles.map((text) => [[text, FAINT]])), {
      above: title.height,
      below: 2,
      under: (pdf, height) => rule(pdf, height, width, COLORS.accent),
    });
    return {
      height: header.height,
      draw: (pdf) => [title, header].forEach((part) => void part.draw(pdf)),
      staysWithNext: true,
    };
  };
  const continues = heading(`${room.name}, continued`);
  const rows = room.items.map((item, at): Block => {
    const hasPhoto = photoIdsOf(item).length > 0;
    const under = (pdf: Pdf, height: number, photo?: Buffer): void => {
      if (photo) pdf.image(photo, 0, 4, { fit: [PHOTO_SIDE, PHOTO_SIDE], align: "center", valign: "center" });
      rule(pdf, height, width);
    };
    const block = row(cellsOf(columnsOf(item, snapshot)), { least: hasPhoto ? PHOTO_SIDE : 0, under });
    return { ...block, photoOf: hasPhoto ? item : undefined, continues, staysWithNext: at === room.items.length - 1 };
  });
  const { count, unpriced } = room.worth;
  const counted = `${plural(count, "item")}${unpriced > 0 ? `, ${unpriced} with no price` : ""}`;
  const subtotal = totalRow(`Subtotal, ${room.name} (${counted})`, printedMoney(room.worth.total), width);
  return [{ ...heading(room.name), bookmark: room.name }, ...rows, subtotal];
}

export function totalRow(label: string, amount: string, width: number, above = 0): Block {
  const cells: Cell[] = [
    { x: 6, width: width - 150, paragraphs: [[label, STRONG, 2]] },
    { x: width - 140, width: 140, paragraphs: [[amount, STRONG]], isRight: true },
  ];
  return row(cells, {
    above: above + 5,
    under: (pdf, height) => pdf.rect(0, above, width, height - above).fill(COLORS.wash),
  });
}

/** Notes and custom fields stay out: they may hold a safe's code or a password, and this goes to a stranger. */
function columnsOf(item: Thing, snapshot: Snapshot): Paragraph[][] {
  const labelled = (label: string, value: string): string => value && `${label} ${value}`;
  const warranty = item.lifetimeWarranty ? "Lifetime warranty" : labelled("Warranty to", item.warrantyExpires);
  const price = printedMoney(item.purchasePrice);
  const each = item.purchasePrice ? `${item.quantity} × ${price}` : `Quantity ${item.quantity}`;
  const worth = item.purchasePrice ? printedMoney(costOf(item)) : "no price";
  return [
    [
      [item.name, STRONG, 6],
      [[item.assetId, snapshot.path(item)].filter(Boolean).join(" · "), FAINT, 4],
      [item.description, FAINT, 3],
    ],
    [
      [item.manufacturer, BODY, 3],
      [labelled("Model", item.modelNumber), BODY, 12],
      [labelled("Serial", item.serialNumber), BODY, 16],
    ],
    [
      [item.purchaseDate, BODY],
      [item.purchaseFrom, BODY, 3],
      [warranty, FAINT],
    ],
    [
      isOwned(item) ? [worth, item.purchasePrice ? BODY : FAINT] : [`${statusOf(item).join(", ")}: not counted`, FAINT],
      [item.quantity !== 1 || (!isOwned(item) && item.purchasePrice) ? each : "", FAINT],
      [item.insured ? "Insured" : "", FAINT],
    ],
  ];
}
