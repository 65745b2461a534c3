import { type BitMatrix, create as createCode } from "qrcode";
import { Failure } from "../base/failure.ts";
import type { Task } from "../base/task.ts";
import { quote } from "../base/text.ts";
import { loadFonts } from "../pdf/faces.ts";
import { type Pdf, POINTS_PER_MM, pdfText, writePdf } from "../pdf/pdf.ts";
import type { Label } from "./label.ts";
import { heightOf, LEADING, linesOf } from "./lines.ts";
import { cornerOf, labelsPerPage, type Pair, type Stock } from "./stock.ts";

/** Three dots of a 300 dpi printer. Finer codes blur. */
const MIN_MODULE_MM = 0.25;
const MAX_CODE_MM = 40;
/** What the largest QR code (version 40) holds at error correction level M. */
const MAX_URL_BYTES = 2331;

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function pagesFor(labelCount: number, stock: Stock, skip: number): number {
  return Math.ceil((skip + labelCount) / labelsPerPage(stock));
}

/** The PDF, with the first `skip` places of its first page left blank. */
export async function* labelSheet(labels: Label[], stock: Stock, skip: number, task: Task): AsyncGenerator<Uint8Array> {
  await loadFonts(
    labels.flatMap(({ name, place = "", contents = [], branding = "" }) => [name, place, ...contents, branding]),
  );
  const perPage = labelsPerPage(stock);
  const drawPage = (pdf: Pdf, page: number): void => {
    for (let slot = 0; slot < perPage; slot++) {
      const label = labels[page * perPage + slot - skip];
      if (label) drawLabel(pdf, label, stock, slot);
    }
  };
  const pageCount = pagesFor(labels.length, stock, skip);
  yield* writePdf(
    { title: `Labels, ${stock.name}`, size: points(stock.page), pageCount, drawPage, isExact: true },
    task,
  );
}

function points([across, down]: Pair): Pair {
  return [across * POINTS_PER_MM, down * POINTS_PER_MM];
}

function drawLabel(pdf: Pdf, label: Label, stock: Stock, slot: number): void {
  const [left, top] = points(cornerOf(stock, slot));
  const [width, height] = points(stock.label);
  if (stock.isPlain) pdf.rect(left, top, width, height).lineWidth(0.25).stroke("#ccc");
  // Printers misalign sheets slightly, and a QR code needs a white margin.
  const edge = Math.min(4, Math.max(1.6, Math.min(...stock.label) * 0.09));
  const [across, down] = points(stock.inset ?? [edge, edge]);
  const inner = { x: left + across, y: top + down, width: width - 2 * across, height: height - 2 * down };
  const isWide = inner.width >= inner.height * 1.3;
  const modules = codeFor(label);
  const side = codeSide(inner, isWide, modules, label);
  // The QR standard asks for four blank modules beside the code.
  const taken = side + (4 * side) / modules.size;
  if (isWide) {
    drawCode(pdf, modules, inner.x, inner.y + (inner.height - side) / 2, side);
    drawText(pdf, label, { ...inner, x: inner.x + taken, width: inner.width - taken }, "start");
  } else {
    drawCode(pdf, modules, inner.x + (inner.width - side) / 2, inner.y, side);
    drawText(pdf, label, { ...inner, y: inner.y + taken, height: inner.height - taken }, "middle");
  }
}

function codeFor({ url }: Label): BitMatrix {
  if (Buffer.byteLength(url) > MAX_URL_BYTES) throw new Failure(`${quote(url)} is too long for a QR code.`);
  return createCode(url, { errorCorrectionLevel: "M" }).modules;
}

/** The side of the QR code. It leaves room for the text, unless it would then be too fine to scan. */
function codeSide({ width, height }: Box, isWide: boolean, modules: BitMatrix, label: Label): number {
  const minSide = modules.size * MIN_MODULE_MM * POINTS_PER_MM;
  if (minSide > Math.min(width, height)) {
    throw new Failure(`These labels are too small for a code that scans: ${quote(label.url)} needs a larger size.`);
  }
  const share = label.contents?.length ? 0.75 : 1;
  const wanted = isWide ? Math.min(height, width * 0.42 * share) : Math.min(width, height * 0.58 * share);
  return Math.max(minSide, Math.min(wanted, MAX_CODE_MM * POINTS_PER_MM));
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

function drawText(pdf: Pdf, label: Label, box: Box, anchor: "start" | "middle"): void {
  const lines = linesOf(label, box.width, box.height);
  // On the tiniest labels the code takes all the room.
  if (box.width < 15 || heightOf(lines) > box.height + 1) return;
  let top = box.y + (anchor === "start" ? (box.height - heightOf(lines)) / 2 : 0);
  for (const { text, style } of lines) {
    pdfText(pdf, text, box.x + (anchor === "middle" ? box.width / 2 : 0), top + style.size * 0.9, { ...style, anchor });
    top += style.size * LEADING;
  }
}
