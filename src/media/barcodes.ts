import { isolate } from "../base/isolate.ts";
import { type Box, type Pixels, toPixels } from "./images.ts";

export interface Code {
  format: string;
  text: string;
  /** Its centre, in percent of the whole upright picture. */
  x: number;
  y: number;
}

/** A 12-megapixel photo is read whole. A crop of a larger one keeps its detail. */
const MAX_SIDE_PIXELS = 4096;

/** Every barcode and QR code in a picture, from the top. */
export async function readCodes(picture: Uint8Array, crop?: Box, signal?: AbortSignal): Promise<Code[]> {
  const pixels = await toPixels(picture, MAX_SIDE_PIXELS, crop);
  const worker = new URL("./barcodes.worker.ts", import.meta.url);
  const codes = await isolate<Pixels, Code[]>(worker, pixels, { seconds: 30, megabytes: 600, signal });
  const [left, top, right, bottom] = crop ?? [0, 0, 100, 100];
  return codes
    .map((code) => ({
      ...code,
      x: Math.round(left + (code.x * (right - left)) / 100),
      y: Math.round(top + (code.y * (bottom - top)) / 100),
    }))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}

/** A code that product databases know, as opposed to a serial number or a link. */
export function isProductCode({ format, text }: Code): boolean {
  return /^(EAN|UPC|ISBN|ITF)/.test(format) && /^(\d{8}|\d{12,14})$/.test(text);
}
