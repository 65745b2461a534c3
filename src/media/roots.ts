import { constants } from "node:fs";
import { mkdir, open, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { checkSize, readAtMost } from "../base/bytes.ts";
import { type Env, envList } from "../base/env.ts";
import { codeOf, Failure } from "../base/failure.ts";
import { withHome } from "../base/folders.ts";
import { quote } from "../base/text.ts";
import { checkLength } from "../inventory/references.ts";

const SETTING = "HOMEBOX_MCP_FILE_ROOTS";

/** What the server keeps in the data folder: the keys of sign-ins, and each person's cache, journal and exports. */
const PRIVATE_FOLDERS = ["oauth", "logins", "people", "exports"];

/** Where programs keep their keys in a home folder, on systems that hide it without a dot in its name. */
const SETTINGS_FOLDER: Partial<Record<NodeJS.Platform, string>> = { darwin: "Library", win32: "AppData" };

/** What a caller's tools may read. */
export interface FileAccess {
  /** From `fileRoots`. */
  roots: readonly string[];
  /** A root that holds the data folder, as a home folder may, opens only the caller's own part of it. */
  data?: { dataDir: string; ownFolders: string[] };
}

/** The only folders that a caller's tools may read. The first is their inbox. */
export async function fileRoots(env: Env, personFolder: string): Promise<string[]> {
  const roots = envList(env, SETTING).flatMap((part) => part.split(delimiter).filter(Boolean).map(withHome));
  const partial = roots.find((root) => !isAbsolute(root));
  if (partial) throw new Failure(`${SETTING} takes whole paths with commas between them, not ${quote(partial)}.`);
  if (roots.length > 0) return roots.map((root) => resolve(root));
  const inbox = join(personFolder, "inbox");
  await mkdir(inbox, { recursive: true, mode: 0o700 });
  return [inbox];
}

/** Where a path really leads, if that is within the roots. A relative path is tried under each root in turn. */
export async function locate(given: string, { roots, data }: FileAccess): Promise<string> {
  checkLength(given, "The path");
  const path = withHome(given);
  const realRoots = await Promise.all(roots.map(realPathOf));
  const allowed = `The allowed folders (${SETTING}) are: ${roots.join(", ")}`;
  const outside = new Failure(`${quote(given)} is outside the allowed folders, or hidden. ${allowed}`);
  // Checked as text first, so that the file system is never asked about a path outside the roots.
  const candidates = roots.map((root) => resolve(root, path)).filter((one) => isWithin(one, [...roots, ...realRoots]));
  if (candidates.length === 0) throw outside;
  for (const candidate of candidates) {
    const real = await realpath(candidate).catch(() => undefined);
    const target = real ?? (await realPathOf(candidate));
    const reaching = await rootsPastSettings(target, realRoots);
    if (!isWithin(target, data ? await rootsAllowing(target, reaching, data) : reaching)) throw outside;
    if (real !== undefined) return real;
  }
  throw new Failure(`There is no file ${quote(given)}. inbox_list shows what there is. ${allowed}`);
}

export async function readWithin(given: string, access: FileAccess, maxBytes: number): Promise<Buffer> {
  const path = await locate(given, access);
  // Opening a named pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch((error) => {
    throw new Failure(`${quote(given)} cannot be read (${codeOf(error)}).`);
  });
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Failure(`${quote(given)} is not a file.`);
    checkSize(quote(given), stats.size, maxBytes);
    return await readAtMost(quote(given), file.createReadStream({ highWaterMark: stats.size + 1 }), maxBytes);
  } finally {
    await file.close();
  }
}

/** A path in the system's settings folder can be read only through a root that is itself inside that folder. */
async function rootsPastSettings(target: string, realRoots: string[]): Promise<string[]> {
  const name = SETTINGS_FOLDER[process.platform];
  const folders = name ? [await realPathOf(join(homedir(), name))] : [];
  return isWithin(target, folders) ? realRoots.filter((root) => isWithin(root, folders)) : realRoots;
}

/** A path in a private folder can be read only through a root that is itself inside that folder. */
async function rootsAllowing(
  target: string,
  realRoots: string[],
  data: NonNullable<FileAccess["data"]>,
): Promise<string[]> {
  if (isWithin(target, await Promise.all(data.ownFolders.map(realPathOf)))) return realRoots;
  const folders = await Promise.all(PRIVATE_FOLDERS.map((name) => realPathOf(join(data.dataDir, name))));
  return isWithin(target, folders) ? realRoots.filter((root) => isWithin(root, folders)) : realRoots;
}

/** Like `realpath`, but the file need not exist. */
function realPathOf(path: string): Promise<string> {
  const folder = dirname(path);
  if (folder === path) return Promise.resolve(path);
  return realpath(path).catch(async () => join(await realPathOf(folder), basename(path)));
}

/** Hidden files are left out: under a home folder, they are where keys are kept. */
function isWithin(path: string, roots: readonly string[]): boolean {
  return roots.some((root) => {
    const below = relative(root, path);
    return !isAbsolute(below) && !below.split(sep).some((part) => part.startsWith("."));
  });
}
