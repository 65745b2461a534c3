import { Failure } from "../base/failure.ts";

export { checkSize, MEGABYTE, MOST_FILE_BYTES, readAtMost } from "../base/bytes.ts";

export const MOST_PIXELS = 100_000_000;
/** Of one document's text. */
export const MOST_CHARACTERS = 5_000_000;

export function checkPixels({ width, height }: { width: number; height: number }): void {
  if (width * height <= MOST_PIXELS) return;
  throw new Failure(`The picture is too large: ${width}×${height}, and the limit is ${MOST_PIXELS / 1e6} megapixels.`);
}
