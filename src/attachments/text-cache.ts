import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { MEGABYTE } from "../base/bytes.ts";
import { digest, readDisposable, writeWhole } from "../base/store.ts";
import type { Attachment } from "../inventory/thing.ts";
import type { Document } from "../media/documents.ts";
import { indexOf, type WordIndex } from "../media/word-index.ts";

/** On disk, for each collection. The indexes, which are also held in memory, are about a third of it. */
export const MAX_CACHE_BYTES = 200 * MEGABYTE;
/** Raise it when files are read or words are folded differently. Older entries are then dropped. */
const FORMAT = "1";

/** What a search needs to know of a document, short of its text. */
export interface Summary {
  index: WordIndex;
  pagesRead: number;
  pageCount: number;
  scanCount: number;
}

const keys = new WeakMap<Attachment, string>();

/** Homebox's path is a hash of the bytes, so a manual that several things share is read once. */
export function keyOf(file: Attachment): string {
  const key = keys.get(file) ?? digest(FORMAT, file.path || file.id);
  keys.set(file, key);
  return key;
}

/** The text of a collection's documents, as two files each: `KEY.summary` and `KEY.pages`. Either may be lost. */
export class TextCache {
  readonly #folder: string;
  readonly #maxBytes: number;
  readonly #sizes = new Map<string, number>();
  readonly #summaries = new Map<string, Summary>();

  private constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
  }

  static async open(folder: string, maxBytes = MAX_CACHE_BYTES): Promise<TextCache> {
    const cache = new TextCache(folder, maxBytes);
    for (const name of await readdir(folder).catch(() => [])) {
      const [key] = name.split(".");
      const file = await stat(join(folder, name)).catch(() => undefined);
      if (key && file) cache.#sizes.set(key, (cache.#sizes.get(key) ?? 0) + file.size);
    }
    return cache;
  }

  async summary(key: string): Promise<Summary | undefined> {
    const summary = this.#summaries.get(key) ?? (await readDisposable<Summary>(this.#path(key, "summary")));
    if (summary) this.#summaries.set(key, summary);
    return summary;
  }

  pages(key: string): Promise<string[] | undefined> {
    return readDisposable(this.#path(key, "pages"));
  }

  /** Makes room by dropping documents that are not `needed`. Gives nothing if the needed ones fill the cache. */
  async add(key: string, document: Document, needed: ReadonlySet<string>): Promise<Summary | undefined> {
    const { pages, pageCount, scans } = document;
    const summary = { index: indexOf(pages), pagesRead: pages.length, pageCount, scanCount: scans.length };
    const files = { pages: JSON.stringify(pages), summary: JSON.stringify(summary) };
    const size = Buffer.byteLength(files.pages) + Buffer.byteLength(files.summary);
    this.#sizes.delete(key);
    let excess = [...this.#sizes.values()].reduce((sum, bytes) => sum + bytes, size) - this.#maxBytes;
    for (const [other, bytes] of this.#sizes) {
      if (excess <= 0 || needed.has(other)) continue;
      await this.#drop(other);
      excess -= bytes;
    }
    if (excess > 0) return undefined;
    this.#sizes.set(key, size);
    this.#summaries.set(key, summary);
    // On a full disk the search still works, and the file is read again when its text is needed.
    for (const [kind, json] of Object.entries(files)) await writeWhole(this.#path(key, kind), json).catch(() => {});
    return summary;
  }

  /** The text of a file that was deleted in Homebox does not stay here. */
  async keepOnly(existing: ReadonlySet<string>): Promise<void> {
    for (const key of this.#sizes.keys()) if (!existing.has(key)) await this.#drop(key);
  }

  async #drop(key: string): Promise<void> {
    this.#sizes.delete(key);
    this.#summaries.delete(key);
    for (const kind of ["summary", "pages"]) await rm(this.#path(key, kind), { force: true }).catch(() => {});
  }

  #path(key: string, kind: string): string {
    return join(this.#folder, `${key}.${kind}`);
  }
}
