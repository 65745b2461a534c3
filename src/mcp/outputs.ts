import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { renameWhenFree } from "../base/busy-files.ts";
import { codeOf } from "../base/failure.ts";
import { safeName } from "../base/file-names.ts";
import type { Links } from "./tool.ts";

const DOWNLOAD_MINUTES = 15;
const MAX_DRAFT_IDLE_MS = 60 * 60_000;

export interface Output {
  name: string;
  mimeType: string;
  data: string | Uint8Array | AsyncIterable<string | Uint8Array>;
}

/** Saves a file under `exports/` in the caller's folder, and says where to get it: a path, or over HTTP a link. */
export async function deliver(output: Output, folder: string, links: Links): Promise<string> {
  const path = await saveNew(join(folder, "exports"), output);
  if (!links.remote) return `Saved to ${path}`;
  const url = await links.open(async () => download(path, output.mimeType), DOWNLOAD_MINUTES * 60_000);
  return `Download within ${DOWNLOAD_MINUTES} minutes: ${url}`;
}

/** The file gets its name only once it is whole, so a crash leaves nothing that could pass for it. */
async function saveNew(folder: string, output: Output): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removeAbandonedDrafts(folder);
  const draft = join(folder, `.${randomUUID()}.draft`);
  try {
    await writeFile(draft, output.data, { mode: 0o600 });
    const path = await claimName(folder, output.name);
    await renameWhenFree(draft, path);
    return path;
  } finally {
    await rm(draft, { force: true });
  }
}

async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!/^\.[\da-f-]{36}\.draft$/.test(name)) continue;
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > MAX_DRAFT_IDLE_MS) await rm(join(folder, name), { force: true });
  }
}

async function claimName(folder: string, wanted: string): Promise<string> {
  const { stem, extension } = safeName(wanted);
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
    try {
      await writeFile(path, "", { flag: "wx", mode: 0o600 });
      return path;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}

function download(path: string, mimeType: string): Response {
  return new Response(Readable.toWeb(createReadStream(path)) as ReadableStream, {
    headers: {
      "content-type": mimeType,
      "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(basename(path))}`,
      "x-content-type-options": "nosniff",
    },
  });
}
