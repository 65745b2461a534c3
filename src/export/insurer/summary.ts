import { plural } from "../../base/text.ts";
import { costOf } from "../../inventory/money.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { COLORS, printedMoney } from "../../pdf/look.ts";
import type { Pdf } from "../../pdf/pdf.ts";
import { type Block, BODY, type Cell, FAINT, row, rule, STRONG } from "../pages/blocks.ts";
import { figures, opening, prose, sectionTitle } from "../pages/parts.ts";
import type { Front } from "../pages/print.ts";
import type { Room } from "../rooms.ts";

const MAX_VALUABLES = 10;

/** What an insurer reads first: the totals, each room's share, and the dearest things. */
export function summaryBlocks(front: Front, whole: Room, rooms: Room[], snapshot: Snapshot, width: number): Block[] {
  const { currency } = front;
  const { worth, insured } = whole;
  const dearest = whole.items
    .filter((item) => costOf(item) > 0)
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, MAX_VALUABLES);
  return [
    ...opening(front, width),
    figures(
      [
        [`Total worth, ${currency}`, printedMoney(worth.total, currency)],
        [`Marked insured, ${currency}`, printedMoney(insured, currency)],
        [worth.unpriced > 0 ? `Items, ${worth.unpriced} with no price` : "Items", String(worth.count)],
      ],
      width,
    ),
    sectionTitle("By room", width),
    ...roomTable(rooms, whole, currency, width),
    ...(whole.items.length > MAX_VALUABLES && dearest.length > 0
      ? [sectionTitle("Most valuable", width), ...dearest.map((item) => valuable(item, snapshot, width))]
      : []),
    ...prose(front.notes, FAINT, width, 8),
  ];
}

function roomTable(rooms: Room[], whole: Room, currency: string, width: number): Block[] {
  const most = rooms.reduce((largest, room) => Math.max(largest, room.worth.total), 0);
  const barLeft = 140;
  const barRoom = width - 410;
  const line = (texts: string[], style: typeof BODY, bar = 0): Block => {
    const columns = [
      [0, 134],
      [width - 265, 40],
      [width - 220, 45],
      [width - 170, 82],
      [width - 84, 84],
    ];
    const cells = columns.map(
      ([x = 0, room = 0], at): Cell => ({ x, width: room, paragraphs: [[texts[at] ?? "", style]], isRight: at > 0 }),
    );
    const under = (pdf: Pdf, height: number): void => {
      if (bar > 0) pdf.rect(barLeft, 5, Math.max(0.5, (bar / most) * barRoom), 7).fill(COLORS.accent);
      rule(pdf, height, width);
    };
    return row(cells, { above: 3, below: 2.5, under });
  };
  const textsOf = ({ name, worth, insured }: Room): string[] => [
    name,
    String(worth.count),
    String(worth.unpriced),
    printedMoney(insured, currency),
    printedMoney(worth.total, currency),
  ];
  const header = line(["Room", "Items", "No price", `Insured, ${currency}`, `Worth, ${currency}`], FAINT);
  return [
    { ...header, staysWithNext: true },
    ...rooms.map((room) => ({ ...line(textsOf(room), BODY, room.worth.total), continues: header })),
    line(textsOf(whole), STRONG),
  ];
}

function valuable(item: Thing, snapshot: Snapshot, width: number): Block {
  const name = item.quantity === 1 ? item.name : `${item.name}, ${plural(item.quantity, "piece")}`;
  const cells: Cell[] = [
    { x: 0, width: 210, paragraphs: [[name, BODY, 1]] },
    { x: 216, width: width - 360, paragraphs: [[snapshot.path(item), { ...BODY, color: COLORS.faint }, 1]] },
    { x: width - 138, width: 50, paragraphs: [[item.insured ? "Insured" : "", BODY]], isRight: true },
    { x: width - 84, width: 84, paragraphs: [[printedMoney(costOf(item), snapshot.currency), BODY]], isRight: true },
  ];
  return row(cells, { above: 3, below: 2.5, under: (pdf, height) => rule(pdf, height, width) });
}
