import type { Task } from "../../base/task.ts";
import { loadFonts } from "../../pdf/faces.ts";
import { COLORS, printedMoney } from "../../pdf/look.ts";
import { type Block, BODY, type Cell, FAINT, row, stacked } from "../pages/blocks.ts";
import { across, figures, opening, prose, sectionTitle } from "../pages/parts.ts";
import { type Front, type Printed, paperFor, print, textsOf } from "../pages/print.ts";
import type { Evidence } from "./evidence.ts";
import { exhibitBlocks } from "./exhibit-pages.ts";
import { type ClaimLine, describeGaps, type Exhibit, totalsOf } from "./lines.ts";
import { scheduleBlocks } from "./schedule.ts";

/** Left to fill in by hand when the owner gives no details. */
const BLANKS = [
  ["Policyholder", "Policy number", "Claim number"],
  ["Address", "Phone or email"],
];
const MAX_LINES_KEPT_TOGETHER = 10;
const DECLARATION =
  "I declare that the items listed here belonged to my household, that they were lost or damaged, and that these details are true to the best of my knowledge.";

export async function claimReport(
  lines: ClaimLine[],
  evidence: Map<Exhibit, Evidence>,
  front: Front,
  task: Task,
): Promise<Printed> {
  const leaves = [...evidence.values()].flatMap((one) => one.leaves);
  const receiptTexts = leaves.flatMap((leaf) => ("text" in leaf ? leaf.text : []));
  await loadFonts([...textsOf(front), ...lines.flatMap(textsOn), ...receiptTexts]);
  const { currency, details, notes } = front;
  const paper = paperFor(currency);
  const { width } = paper;
  const { paid, replacement, value } = totalsOf(lines);
  const gaps = describeGaps(lines);
  const proof = prose(gaps.length > 0 ? gaps : ["Every line has a photo and a receipt."], BODY, width);
  const exhibits = lines.flatMap((line) => exhibitBlocks(line, evidence, paper));
  Object.assign(exhibits[0] ?? {}, { opensPage: true });
  const blocks = [
    ...opening(front, width),
    ...(details.length > 0 ? [] : BLANKS.map((labels) => blanks(labels, width))),
    figures(
      [
        [`Replacement cost, ${currency}`, printedMoney(replacement, currency)],
        [`Estimated present value, ${currency}`, printedMoney(value, currency)],
        [`Price paid, ${currency}`, printedMoney(paid, currency)],
      ],
      width,
    ),
    { ...sectionTitle("Schedule of loss", width), bookmark: "Schedule of loss" },
    ...scheduleBlocks(lines, currency, width),
    ...prose(notes, FAINT, width, 5),
    sectionTitle("Proof", width),
    ...proof.map((block) => ({ ...block, staysWithNext: proof.length <= MAX_LINES_KEPT_TOGETHER })),
    { ...sectionTitle("Declaration", width), bookmark: "Declaration" },
    stacked(across([[DECLARATION, BODY]], width, 2), blanks(["Signature", "Name", "Date"], width)),
    ...exhibits,
  ];
  return print(blocks, front, task);
}

function textsOn({ item, place, loss, exhibits }: ClaimLine): string[] {
  const { name, manufacturer, modelNumber, serialNumber, description, purchaseFrom } = item;
  const titles = exhibits.map(({ file }) => file.title);
  return [name, manufacturer, modelNumber, serialNumber, description, purchaseFrom, place, loss, ...titles];
}

/** Lines to write on, side by side, each with its label below. */
function blanks(labels: string[], width: number): Block {
  const above = 32;
  const pitch = (width + 16) / labels.length;
  const cells = labels.map((label, at): Cell => ({ x: at * pitch, width: pitch - 16, paragraphs: [[label, FAINT]] }));
  return row(cells, {
    above,
    below: 0,
    under(pdf) {
      for (const cell of cells) pdf.rect(cell.x, above - 2, cell.width, 0.5).fill(COLORS.faint);
    },
  });
}
