import { basename } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { fileURLToPath } from "node:url";
import { MAX_FILE_BYTES } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import type { Fetched, Network } from "../base/public-fetch.ts";
import { quote } from "../base/text.ts";
import { type FileAccess, readWithin } from "./roots.ts";

export interface NamedFile {
  name: string;
  bytes: Buffer;
}

export interface SourceOptions extends FileAccess {
  signal?: AbortSignal;
  network?: Network;
}

const DOWNLOAD_MS = 60_000;

/** Reads a path under the allowed folders, or a public URL. */
export async function readSource(source: string, { signal, network, ...reach }: SourceOptions): Promise<NamedFile> {
  // File managers copy a path with quotes around it.
  const given = source.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (!/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(given)) {
    const path = /^file:/i.test(given) ? pathOf(given) : given;
    return { name: basename(path), bytes: await readWithin(path, reach, MAX_FILE_BYTES) };
  }
  const { fetchPublic } = await import("../base/public-fetch.ts");
  const fetched = await fetchPublic(given, { maxBytes: MAX_FILE_BYTES, timeoutMs: DOWNLOAD_MS, signal, network });
  const { headers, bytes, url } = fetched;
  if (/^text\/html/i.test(headers["content-type"] ?? "") && /^\s*</.test(bytes.toString("utf8", 0, 1024))) {
    throw new Failure(
      `${url.host} answered with a web page, not a file. Give the file's own download address. ` +
        "To keep a page as a link on an item, use items_attachment_add_external.",
    );
  }
  return { name: nameOf(fetched), bytes };
}

function pathOf(fileUrl: string): string {
  try {
    return fileURLToPath(fileUrl);
  } catch {
    throw new Failure(`${quote(fileUrl)} is not the address of a file on this machine.`);
  }
}

function nameOf({ url, headers }: Fetched): string {
  const disposition = headers["content-disposition"] ?? "";
  const offered =
    /filename\*=UTF-8'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?((?<=")[^"]+|[^";]+)/i.exec(disposition);
  return basename(percentDecode(offered?.[1] ?? url.pathname).replaceAll("\\", "/")) || url.hostname;
}
