import { createHash } from "node:crypto";
import { lstat, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, Failure } from "../base/failure.ts";
import { safeName } from "../base/file-names.ts";
import { writeWhole } from "../base/store.ts";
import { quote } from "../base/text.ts";
import { type FileAccess, locate } from "../media/roots.ts";
import type { NamedFile } from "../media/source.ts";

/** Windows leaves the last two in folders of pictures, and hides them without a dot. */
const HIDDEN = /^\.|^(desktop\.ini|thumbs\.db)$/i;

export interface Entry {
  /** What a tool takes as `source`. */
  source: string;
  isFolder: boolean;
  size: number;
  changedAt: Date;
}

/** What is directly in the inbox, or in another allowed folder, newest first. */
export async function listFolder(folder: string | undefined, reach: FileAccess): Promise<Entry[]> {
  const path = await locate(folder ?? reach.roots[0] ?? "", reach);
  const found = await readdir(path, { withFileTypes: true }).catch((error) => {
    throw new Failure(`${quote(folder ?? path)} cannot be listed as a folder (${codeOf(error)}).`);
  });
  // A symbolic link is left out, since its target's size and date may be from outside the roots.
  const plain = found.filter((entry) => !HIDDEN.test(entry.name) && (entry.isFile() || entry.isDirectory()));
  const entries = plain.map(async ({ name }) => {
    const stats = await stat(join(path, name)).catch(() => undefined);
    if (!stats) return [];
    return {
      source: join(folder ?? "", name),
      isFolder: stats.isDirectory(),
      size: stats.size,
      changedAt: stats.mtime,
    };
  });
  return (await Promise.all(entries)).flat().sort((a, b) => b.changedAt.getTime() - a.changedAt.getTime());
}

/** Gives the name that it got. A phone calls every photo image.jpg, so the name takes a mark of the content. */
export async function saveToInbox({ name, bytes }: NamedFile, inbox: string): Promise<string> {
  const { stem, extension } = safeName(name);
  const mark = createHash("sha256").update(bytes).digest("hex").slice(0, 8);
  try {
    for (let copy = 1; ; copy++) {
      const saved = `${stem}-${mark}${copy > 1 ? `-${copy}` : ""}${extension}`;
      if (await holdsSomethingElse(join(inbox, saved), bytes)) continue;
      await writeWhole(join(inbox, saved), bytes, { flush: true });
      return saved;
    }
  } catch (error) {
    throw new Failure(`The inbox folder cannot be written to (${codeOf(error)}).`);
  }
}

/** A name proves nothing. The same bytes, or a cut-off start of them, may be replaced; a file edited since may not. */
async function holdsSomethingElse(path: string, bytes: Uint8Array): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return false;
  if (!stats.isFile() || stats.size > bytes.length) return true;
  const held = await readFile(path);
  return !held.equals(bytes.subarray(0, held.length));
}
