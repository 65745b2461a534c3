import { plural } from "../../base/text.ts";
import { COLORS, printedMoney, printedPrice } from "../../pdf/look.ts";
import { type Block, BODY, type Cell, FAINT, type Paragraph, row, rule, STRONG, unbroken } from "../pages/blocks.ts";
import { type ClaimLine, numberList, proofOf, totalsOf } from "./lines.ts";

const GUTTER = 6;
const AMOUNT_WIDTH = 56;
const ITEM_COLUMN = 1;
/** The item's column takes the width that the others leave. */
const COLUMNS = [
  { title: "No.", width: 22 },
  { title: "Item", width: 0 },
  { title: "Bought, and age", width: 66 },
  { title: "Qty", width: 22, isRight: true },
  { title: "Price paid", width: AMOUNT_WIDTH, isRight: true },
  { title: "Replacement cost", width: AMOUNT_WIDTH, isRight: true },
  { title: "Estimated present value", width: AMOUNT_WIDTH, isRight: true },
  { title: "Exhibits", width: 54, indent: 4 },
];

/** The table of numbered lines, with its totals. */
export function scheduleBlocks(lines: ClaimLine[], currency: string, width: number): Block[] {
  const rest = COLUMNS.reduce((left, column) => left - column.width - GUTTER, width + GUTTER);
  const cellsOf = (columns: Paragraph[][]): Cell[] => {
    let x = 0;
    return COLUMNS.map(({ width: fixed, isRight, indent = 0 }, at) => {
      const own = at === ITEM_COLUMN ? rest : fixed;
      const cell = { x: x + indent, width: own - indent, isRight, paragraphs: columns[at] ?? [] };
      x += own + GUTTER;
      return cell;
    });
  };
  const header = row(cellsOf(COLUMNS.map(({ title }) => [[title, FAINT]])), {
    below: 2,
    under: (pdf, height) => rule(pdf, height, width, COLORS.accent),
  });
  const rows = lines.map((line, at) => ({
    ...row(cellsOf(columnsOf(line, currency)), { under: (pdf, height) => rule(pdf, height, width) }),
    continues: header,
    staysWithNext: at === lines.length - 1,
  }));
  const { paid, replacement, value } = totalsOf(lines);
  const sums = [paid, replacement, value].map((sum) => [unbroken(printedMoney(sum, currency), STRONG, AMOUNT_WIDTH)]);
  const total = row(
    cellsOf([[], [[`Total of ${plural(lines.length, "line")}, ${currency}`, STRONG]], [], [], ...sums]),
    {
      above: 5,
      under: (pdf, height) => pdf.rect(0, 0, width, height).fill(COLORS.wash),
    },
  );
  return [{ ...header, staysWithNext: true }, ...rows, total];
}

/** Notes and other custom fields stay out: they may hold a safe's code or a password, and this goes to a stranger. */
function columnsOf(line: ClaimLine, currency: string): Paragraph[][] {
  const { item, age } = line;
  const labelled = (label: string, text: string): string => text && `${label} ${text}`;
  const amount = (total: number): Paragraph =>
    total === 0 ? ["–", FAINT] : unbroken(printedMoney(total, currency), BODY, AMOUNT_WIDTH);
  const each = (price: number): Paragraph[] =>
    item.quantity === 1 || price === 0 ? [] : [unbroken(`${printedPrice(price, currency)} each`, FAINT, AMOUNT_WIDTH)];
  const proof = (type: "photo" | "receipt", label: string): Paragraph => {
    const exhibits = proofOf(line, type);
    if (exhibits.length > 0) return [`${label} ${numberList(exhibits)}`, { ...FAINT, color: COLORS.ink }, 12];
    const isUnshown = line.exhibits.some(({ file }) => file.type === type);
    return [isUnshown ? `${label} not shown` : `No ${type}`, FAINT];
  };
  return [
    [[String(line.number), STRONG]],
    [
      [item.name, STRONG, 8],
      [[item.manufacturer, labelled("Model", item.modelNumber)].filter(Boolean).join(" · "), BODY, 12],
      [labelled("Serial", item.serialNumber), BODY, 12],
      [item.description, FAINT, 4],
      [labelled("Kept in", line.place), FAINT, 4],
      [labelled("Loss:", line.loss), FAINT, 4],
    ],
    [
      [item.purchaseDate, BODY],
      [age === undefined ? "Age unknown" : `${age.toFixed(1)} years`, age === undefined ? FAINT : BODY],
      [item.purchaseFrom, FAINT, 4],
    ],
    [unbroken(String(item.quantity), BODY, 22)],
    [amount(line.paid), ...each(item.purchasePrice)],
    [amount(line.replacement), ...each(line.replacementEach)],
    [amount(line.value), unbroken(line.basis, FAINT, AMOUNT_WIDTH)],
    [proof("photo", "Photo"), proof("receipt", "Receipt")],
  ];
}
