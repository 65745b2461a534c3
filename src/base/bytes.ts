import { Failure } from "./failure.ts";

export const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 50 * MEGABYTE;

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < MEGABYTE ? `${Math.round(bytes / 1024)} KB` : `${Math.round((bytes / MEGABYTE) * 10) / 10} MB`;
}

export function checkSize(what: string, bytes: number, maxBytes = MAX_FILE_BYTES): void {
  if (bytes > maxBytes) throw new Failure(`${what} is too large: the limit is ${formatSize(maxBytes)}.`);
}

/** Gathers a stream, and stops at the first chunk past the limit. */
export async function readAtMost(what: string, stream: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkSize(what, size, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** In the standard alphabet. White space is allowed anywhere. */
export function isBase64(text: string): boolean {
  const compact = text.replace(/\s+/g, "");
  return /^[A-Za-z\d+/]*={0,2}$/.test(compact) && compact.length % 4 !== 1;
}

/**
 * Reads a file given as base64, in either alphabet, or as a `data:` URL. Node's own decoder skips what it does not
 * know, so it would turn any text into a broken file.
 */
export function decodeBase64(what: string, given: string, advice = ""): Buffer<ArrayBuffer> {
  const text = given.replace(/^data:[^,]*;base64,|\s+/g, "");
  checkSize(what, Buffer.byteLength(text, "base64"));
  if (!isBase64(text.replaceAll("-", "+").replaceAll("_", "/"))) {
    throw new Failure(`${what} is not base64. ${advice}`.trim());
  }
  return Buffer.from(text, "base64");
}
