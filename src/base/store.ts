import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { renameWhenFree } from "./busy-files.ts";

/** Replaces a file whole or not at all, readable by its owner only. */
export async function writeWhole(
  path: string,
  data: Parameters<typeof writeFile>[1],
  { flush = false } = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Hidden, so that what a crash leaves behind is not listed as a file.
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, data, { mode: 0o600, flush });
    await renameWhenFree(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Reads JSON that can be made again: a missing or damaged file gives nothing. */
export async function readDisposable<Value>(path: string): Promise<Value | undefined> {
  try {
    return JSON.parse(await readFile(path, "utf8")) as Value;
  } catch {
    return undefined;
  }
}

export function digest(...parts: string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 20);
}
