import { createReadStream } from "node:fs";
import { type FileHandle, mkdir, open, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { codeOf } from "../base/failure.ts";
import { safeName } from "../base/file-names.ts";
import type { Links } from "./tool.ts";

const DOWNLOAD_MINUTES = 15;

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

async function saveNew(folder: string, output: Output): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const [path, file] = await claimName(folder, output.name);
  try {
    await writeFile(file, output.data);
    return path;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

async function claimName(folder: string, wanted: string): Promise<[string, FileHandle]> {
  const { stem, extension } = safeName(wanted);
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
    try {
      return [path, await open(path, "wx", 0o600)];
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
