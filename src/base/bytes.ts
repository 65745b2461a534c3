import { Failure } from "./failure.ts";

export const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 50 * MEGABYTE;

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < MEGABYTE ? `${Math.round(bytes / 1024)} KB` : `${Math.round((bytes / MEGABYTE) * 10) / 10} MB`;
}

export function checkSize(what: string, bytes: number, most = MAX_FILE_BYTES): void {
  if (bytes > most) throw new Failure(`${what} is too large: the limit is ${formatSize(most)}.`);
}

/** Gathers a stream, and stops at the first chunk past the limit. */
export async function readAtMost(what: string, stream: AsyncIterable<Uint8Array>, most: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkSize(what, size, most);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
