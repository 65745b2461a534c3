import type { BitMatrix } from "qrcode";
import type { Task } from "../base/task.ts";
import { loadFonts } from "../pdf/faces.ts";
import { type Pdf, pdfText, writePdf } from "../pdf/pdf.ts";
import type { Label } from "./label.ts";
import { layoutOf, type PlacedFrame, points } from "./layout.ts";
import { heightOf, LEADING, linesOf, sizeThatFits } from "./lines.ts";
import { cornerOf, labelsPerPage, plainA4, type Stock } from "./stock.ts";

/** Enough to choose a size by. A later label that needs smaller type still gets it. */
const MAX_MEASURED = 300;
/** One very long name gets smaller type of its own, rather than shrinking all others below these. */
const MIN_SHARE_OF_USUAL = 0.5;
const MIN_EVEN_POINTS = 7;

export function pagesFor(labelCount: number, stock: Stock, skip: number): number {
  return Math.ceil((skip + labelCount) / labelsPerPage(stock));
}

/** Plain paper can be cut to any size, so boxes get a quarter, a half or all of a page: the least that lists everything. */
export async function plainStockForBoxes(labels: Label[]): Promise<Stock> {
  await loadFontsOf(labels);
  const showsAll = (stock: Stock): boolean =>
    labels
      .slice(0, MAX_MEASURED)
      .every((label) => layoutOf(label, stock).frames.every((frame) => (sizeThatFits(frame) ?? 0) > 10));
  const smaller = labels.length > 2 ? [plainA4(2, 2), plainA4(1, 2)] : [plainA4(1, 2)];
  return smaller.find(showsAll) ?? plainA4(1, 1);
}

/** The PDF, with the first `skip` places of its first page left blank. */
export async function* labelSheet(labels: Label[], stock: Stock, skip: number, task: Task): AsyncGenerator<Uint8Array> {
  await loadFontsOf(labels);
  const perPage = labelsPerPage(stock);
  const sizes = perPage > 1 ? evenSizes(labels, stock) : [];
  const drawPage = (pdf: Pdf, page: number): void => {
    for (let slot = 0; slot < perPage; slot++) {
      const label = labels[page * perPage + slot - skip];
      if (!label) continue;
      drawLabel(pdf.save().translate(...points(cornerOf(stock, slot))), label, stock, sizes);
      pdf.restore();
    }
  };
  const pageCount = pagesFor(labels.length, stock, skip);
  yield* writePdf(
    { title: `Labels, ${stock.name}`, size: points(stock.page), pageCount, drawPage, isExact: true },
    task,
  );
}

function loadFontsOf(labels: Label[]): Promise<void> {
  return loadFonts(labels.flatMap((label) => Object.values(label).flat()).filter(Boolean));
}

/** For each frame, one size of type that suits the whole sheet. */
function evenSizes(labels: Label[], stock: Stock): (number | undefined)[] {
  const layouts = labels.slice(0, MAX_MEASURED).map((label) => layoutOf(label, stock).frames);
  return (layouts[0] ?? []).map((_, at) => {
    const sizes = layouts.flatMap((frames) => sizeThatFits(frames[at] as PlacedFrame) ?? []).sort((a, b) => a - b);
    const usual = sizes[sizes.length >> 1] ?? 0;
    return sizes.find((size) => size >= Math.max(MIN_EVEN_POINTS, usual * MIN_SHARE_OF_USUAL));
  });
}

function drawLabel(pdf: Pdf, label: Label, stock: Stock, sizes: (number | undefined)[]): void {
  if (stock.isPlain)
    pdf
      .rect(0, 0, ...points(stock.label))
      .lineWidth(0.25)
      .stroke("#ccc");
  const { code, frames } = layoutOf(label, stock);
  drawCode(pdf, code.modules, code.x, code.y, code.side);
  for (const [at, frame] of frames.entries()) drawText(pdf, frame, sizes[at]);
}

/** One shape, so that no hairlines show between its squares. */
function drawCode(pdf: Pdf, { size, data }: BitMatrix, x: number, y: number, side: number): void {
  let shape = "";
  for (let row = 0; row < size; row++) {
    const cells = data.subarray(row * size, (row + 1) * size).join("");
    for (const dark of cells.matchAll(/1+/g)) shape += `${dark.index} ${row} ${dark[0].length} 1 re `;
  }
  pdf
    .save()
    .transform(side / size, 0, 0, side / size, x, y)
    .fillColor("#000")
    .addContent(shape)
    .fill()
    .restore();
}

function drawText(pdf: Pdf, frame: PlacedFrame, size: number | undefined): void {
  const { x, y, width, height, anchor, hangs } = frame;
  const lines = linesOf(frame, size);
  // On the tiniest labels the code takes all the room.
  if (width < 15 || heightOf(lines) > height + 1) return;
  let top = y + (hangs ? 0 : (height - heightOf(lines)) / 2);
  for (const { text, style } of lines) {
    pdfText(pdf, text, x + (anchor === "middle" ? width / 2 : 0), top + style.size * 0.9, { ...style, anchor });
    top += style.size * LEADING;
  }
}
