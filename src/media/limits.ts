import { Failure } from "../base/failure.ts";

export { checkSize, MAX_FILE_BYTES, MEGABYTE, readAtMost } from "../base/bytes.ts";

export const MAX_PIXELS = 100_000_000;
/** Of one document's text. */
export const MAX_CHARACTERS = 5_000_000;

export function checkPixels({ width, height }: { width: number; height: number }): void {
  if (width * height <= MAX_PIXELS) return;
  throw new Failure(`The picture is too large: ${width}×${height}, and the limit is ${MAX_PIXELS / 1e6} megapixels.`);
}
