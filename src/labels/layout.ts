import { type BitMatrix, create as createCode } from "qrcode";
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import { POINTS_PER_MM } from "../pdf/pdf.ts";
import type { Label } from "./label.ts";
import type { Frame } from "./lines.ts";
import type { Pair, Stock } from "./stock.ts";

/** Three dots of a 300 dpi printer. Finer codes blur. */
const MIN_MODULE_MM = 0.25;
const MAX_CODE_MM = 40;
/** What the largest QR code (version 40) holds at error correction level M. */
const MAX_URL_BYTES = 2331;
/** From this size up a label is for a box, and is read from across a room. */
const MIN_BANNER_MM = 60;

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedFrame extends Frame, Box {
  anchor: "start" | "middle";
  /** The text starts at the top, and is not centred down the frame. */
  hangs?: boolean;
}

/** Where a label's parts go, in points from its top left corner. */
export interface Layout {
  code: { modules: BitMatrix; x: number; y: number; side: number };
  frames: PlacedFrame[];
}

export function points([across, down]: Pair): Pair {
  return [across * POINTS_PER_MM, down * POINTS_PER_MM];
}

export function layoutOf(label: Label, stock: Stock): Layout {
  const [width, height] = points(stock.label);
  // Printers misalign sheets slightly, and a QR code needs a white margin.
  const edge = Math.min(4, Math.max(1.6, Math.min(...stock.label) * 0.09));
  const [x, y] = points(stock.inset ?? [edge, edge]);
  const inner = { x, y, width: width - 2 * x, height: height - 2 * y };
  if (Math.min(...stock.label) >= MIN_BANNER_MM) return banner(label, inner);
  return inner.width >= inner.height * 1.3 ? codeBesideText(label, inner) : codeAboveText(label, inner);
}

function codeBesideText(label: Label, box: Box): Layout {
  const share = label.contents?.length ? 0.32 : 0.42;
  const { taken, ...code } = codeFor(label, Math.min(box.height, box.width * share), box);
  const maxSize = Math.max(7, box.height / 4.5);
  return {
    code: { ...code, x: box.x, y: box.y + (box.height - code.side) / 2 },
    frames: [{ ...box, x: box.x + taken, width: box.width - taken, text: label, maxSize, anchor: "start" }],
  };
}

function codeAboveText(label: Label, box: Box): Layout {
  const share = label.contents?.length ? 0.44 : 0.58;
  const { taken, ...code } = codeFor(label, Math.min(box.width, box.height * share), box);
  const below = { ...box, y: box.y + taken, height: box.height - taken };
  return {
    code: { ...code, x: box.x + (box.width - code.side) / 2, y: box.y },
    frames: [{ ...below, text: label, maxSize: Math.max(7, below.height / 4), anchor: "middle", hangs: true }],
  };
}

/** The name and marks across the top, as large as they go. Below are the code, and beside it the rest. */
function banner(label: Label, box: Box): Layout {
  const { name, marks, ...rest } = label;
  const { taken, ...code } = codeFor(label, Math.min(box.height * 0.4, box.width * 0.3), box);
  const headHeight = label.contents ? box.height * 0.42 : box.height - taken;
  const y = box.y + headHeight + (taken - code.side);
  const beside = { x: box.x + taken, y, width: box.width - taken, height: box.y + box.height - y };
  return {
    code: { ...code, x: box.x, y },
    frames: [
      { ...box, height: headHeight, text: { name, marks }, maxSize: headHeight / 1.2, anchor: "middle" },
      { ...beside, text: rest, maxSize: 22, anchor: "start", hangs: true },
    ],
  };
}

/** A code of the side wanted, unless it would be too fine to scan. `taken` adds the four blank modules that it needs. */
function codeFor({ url }: Label, wanted: number, box: Box): { modules: BitMatrix; side: number; taken: number } {
  if (Buffer.byteLength(url) > MAX_URL_BYTES) throw new Failure(`${quote(url)} is too long for a QR code.`);
  const { modules } = createCode(url, { errorCorrectionLevel: "M" });
  const minSide = modules.size * MIN_MODULE_MM * POINTS_PER_MM;
  if (minSide > Math.min(box.width, box.height)) {
    throw new Failure(`These labels are too small for a code that scans: ${quote(url)} needs a larger size.`);
  }
  const side = Math.max(minSide, Math.min(wanted, MAX_CODE_MM * POINTS_PER_MM));
  return { modules, side, taken: side + (4 * side) / modules.size };
}
