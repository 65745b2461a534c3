import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Journal } from "./journal.ts";

export const MAX_JOURNAL_DAYS = 90;
export const MAX_JOURNAL_BYTES = 2 ** 30;
/** Longer than a preview lasts, since its files wait here too. */
const UNUSED_FILE_MS = 2 * 3_600_000;

/** Drops the oldest changes past either limit, then the files that no change needs. The newest always stays. */
export async function prune(journal: Journal, filesFolder: string, maxBytes = MAX_JOURNAL_BYTES): Promise<void> {
  const files = await filesIn(filesFolder);
  const pending = new Set(journal.pending().map(({ id }) => id));
  const needed = new Set<string>();
  let bytes = 0;
  let wasAllRead = true;
  for (const [index, { id, file }] of journal.list().entries()) {
    const path = join(journal.folder, file);
    const text = files.size > 0 ? await readFile(path, "utf8").catch(() => undefined) : "";
    if (text === undefined) {
      wasAllRead = false;
      continue;
    }
    const mentioned = [...text.matchAll(/"file":"([\da-f]{64})"/g)].map(([, name = ""]) => name);
    // A file that a newer change needs too has been counted already.
    const own = new Set(mentioned.filter((name) => !needed.has(name)));
    bytes += (await stat(path)).size;
    for (const name of own) bytes += files.get(name)?.size ?? 0;
    const isOld = Date.now() - Number.parseInt(id, 36) > MAX_JOURNAL_DAYS * 86_400_000;
    if ((isOld || (bytes > maxBytes && index > 0)) && !pending.has(id)) await rm(path, { force: true });
    else for (const name of own) needed.add(name);
  }
  if (wasAllRead) await removeOlder(filesFolder, UNUSED_FILE_MS, needed);
}

export async function removeOlder(folder: string, ageMs: number, keep = new Set<string>()): Promise<void> {
  for (const [name, { mtimeMs }] of await filesIn(folder)) {
    if (!keep.has(name) && Date.now() - mtimeMs > ageMs) await rm(join(folder, name), { force: true });
  }
}

async function filesIn(folder: string): Promise<Map<string, { size: number; mtimeMs: number }>> {
  const names = await readdir(folder).catch(() => []);
  const files = new Map<string, { size: number; mtimeMs: number }>();
  for (const name of names) {
    // A job that ends meanwhile removes its own file.
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats) files.set(name, stats);
  }
  return files;
}
