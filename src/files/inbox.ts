import { createHash } from "node:crypto";
import { mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import { safeName } from "./names.ts";
import { locate, type Reach } from "./roots.ts";
import type { NamedFile } from "./source.ts";

export interface Entry {
  /** What a tool takes as `source`. */
  source: string;
  isFolder: boolean;
  size: number;
  changedAt: Date;
}

/** What is directly in the inbox, or in another allowed folder, newest first. */
export async function listFolder(folder: string | undefined, reach: Reach): Promise<Entry[]> {
  const path = await locate(folder ?? reach.roots[0] ?? "", reach);
  const found = await readdir(path, { withFileTypes: true }).catch((error) => {
    throw new Failure(`${quote(folder ?? path)} cannot be listed as a folder (${codeOf(error)}).`);
  });
  // A symbolic link is left out, since its target's size and date may be from outside the roots.
  const plain = found.filter((entry) => !entry.name.startsWith(".") && (entry.isFile() || entry.isDirectory()));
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
  const saved = `${stem}-${mark}${extension}`;
  try {
    await mkdir(inbox, { recursive: true, mode: 0o700 });
    await writeFile(join(inbox, saved), bytes, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw new Failure(`The inbox folder cannot be written to (${codeOf(error)}).`);
  }
  return saved;
}
