import { plural } from "../../base/text.ts";
import { costOf } from "../../inventory/money.ts";
import { statusOf } from "../../inventory/references.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { COLORS, printedMoney, printedPrice } from "../../pdf/look.ts";
import type { Pdf } from "../../pdf/pdf.ts";
import {
  type Block,
  BODY,
  type Cell,
  FAINT,
  type Paragraph,
  type Pictures,
  row,
  rule,
  STRONG,
  stacked,
} from "../pages/blocks.ts";
import type { Room } from "../rooms.ts";
import { type Photos, photoIdsOf } from "./photos.ts";

const PHOTO_SIDE = 48;
const GUTTER = 8;

/** One room: its heading, a row for each item, and the subtotal. */
export function roomBlocks(room: Room, snapshot: Snapshot, photos: Photos, width: number): Block[] {
  const { currency } = snapshot;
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
      above: 0,
      below: 2,
      under: (pdf, height) => rule(pdf, height, width, COLORS.accent),
    });
    return { ...stacked(title, header), staysWithNext: true };
  };
  const continues = heading(`${room.name}, continued`);
  const rows = room.items.map((item, at): Block => {
    const hasPhoto = photoIdsOf(item).length > 0;
    const under = (pdf: Pdf, height: number, [photo]: Pictures): void => {
      if (photo) pdf.image(photo, 0, 4, { fit: [PHOTO_SIDE, PHOTO_SIDE], align: "center", valign: "center" });
      rule(pdf, height, width);
    };
    const block = row(cellsOf(columnsOf(item, snapshot)), { least: hasPhoto ? PHOTO_SIDE : 0, under });
    const loadPictures = async (): Promise<Pictures> => (hasPhoto ? [await photos.of(item)] : []);
    return { ...block, loadPictures, continues, staysWithNext: at === room.items.length - 1 };
  });
  const { count, unpriced } = room.worth;
  const counted = `${plural(count, "item")}${unpriced > 0 ? `, ${unpriced} with no price` : ""}`;
  const subtotal = totalRow(`Subtotal, ${room.name} (${counted})`, printedMoney(room.worth.total, currency), width);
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
  const price = printedPrice(item.purchasePrice, snapshot.currency);
  const each = item.purchasePrice ? `${item.quantity} × ${price}` : `Quantity ${item.quantity}`;
  const worth = item.purchasePrice ? printedMoney(costOf(item), snapshot.currency) : "no price";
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
      [worth, item.purchasePrice ? BODY : FAINT],
      [item.quantity === 1 ? "" : each, FAINT],
      [statusOf(item).join(", "), FAINT],
      [item.insured ? "Insured" : "", FAINT],
    ],
  ];
}
