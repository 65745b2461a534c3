import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { keyOf, MAX_CACHE_BYTES, type Summary, TextCache } from "../../src/attachments/text-cache.ts";
import { formatSize } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import type { Attachment, Thing } from "../../src/inventory/thing.ts";
import type { Document } from "../../src/media/documents.ts";
import type { Context } from "../context.ts";
import { contentOf, download } from "./stored.ts";

export interface Filed {
  thing: Thing;
  file: Attachment;
}

export interface Reading {
  read: (Filed & Summary)[];
  unreadable: (Filed & { cause: string })[];
  /** How many files were not reached, and what to do about it. */
  left?: { count: number; advice: string };
}

/** Clients give up on a call after a minute, and the last file may take 25 seconds. */
const MAX_PASS_MS = 30_000;
/** A file may have run past a limit only because the machine was busy. */
const RETRY_AFTER_MS = 60 * 60_000;

const libraries = new WeakMap<Workspace, Promise<Library>>();

export async function libraryOf(context: Context): Promise<Library> {
  const workspace = await context.workspace();
  const folder = join(workspace.folder, "cache", "documents");
  const library = libraries.get(workspace) ?? TextCache.open(folder).then((cache) => new Library(cache));
  libraries.set(workspace, library);
  return library;
}

/** A collection's documents, each fetched from Homebox and read only once. */
export class Library {
  readonly #cache: TextCache;
  readonly #failures = new Map<string, { cause: string; retryAt: number }>();
  readonly #inTurn: LimitFunction = pLimit(1);

  constructor(cache: TextCache) {
    this.#cache = cache;
  }

  /** Reads what is new among these files, for as long as one call may take. The next call goes on from there. */
  async read(files: Filed[], context: Context): Promise<Reading> {
    const until = Date.now() + MAX_PASS_MS;
    const needed = keysOf(files);
    const reading: Reading = { read: [], unreadable: [] };
    for (const [done, filed] of files.entries()) {
      let outcome = await this.#known(filed);
      if (!outcome && !reading.left) {
        context.progress(done, files.length, "Reading documents");
        const advice =
          Date.now() > until
            ? "Each is read only once: ask again to go on."
            : await this.#inTurn(() => this.#add(filed, needed, context));
        if (advice) reading.left = { count: 0, advice };
        outcome = await this.#known(filed);
      }
      if (outcome && "cause" in outcome) reading.unreadable.push({ ...filed, cause: outcome.cause });
      else if (outcome) reading.read.push({ ...filed, ...outcome });
      else if (reading.left) reading.left.count++;
    }
    return reading;
  }

  async pages(filed: Filed, context: Context): Promise<string[]> {
    return (await this.#cache.pages(keyOf(filed.file))) ?? (await documentOf(filed, context)).pages;
  }

  keepOnly(files: Filed[]): Promise<void> {
    return this.#cache.keepOnly(keysOf(files));
  }

  async #known({ file }: Filed): Promise<Summary | { cause: string } | undefined> {
    const failure = this.#failures.get(keyOf(file));
    return failure && failure.retryAt > Date.now() ? failure : this.#cache.summary(keyOf(file));
  }

  /** Gives advice if no more files can be read now. */
  async #add(filed: Filed, needed: ReadonlySet<string>, context: Context): Promise<string | undefined> {
    // Another call may have read it while this one waited.
    if (await this.#known(filed)) return undefined;
    const key = keyOf(filed.file);
    try {
      const isKept = await this.#cache.add(key, await documentOf(filed, context), needed);
      if (!isKept) return `The others fill the cache of ${formatSize(MAX_CACHE_BYTES)}: narrow the search with where.`;
    } catch (error) {
      context.signal.throwIfAborted();
      if (!(error instanceof Failure) || errorKindOf(error) === "refused") throw error;
      if (errorKindOf(error) === "unreachable") return error.message;
      this.#failures.set(key, { cause: error.message, retryAt: Date.now() + RETRY_AFTER_MS });
    }
    return undefined;
  }
}

async function documentOf({ thing, file }: Filed, context: Context): Promise<Document> {
  const content = await contentOf(await download(thing, file, context), context);
  if ("document" in content) return content.document;
  throw new Failure("It is no PDF or UTF-8 text.");
}

function keysOf(files: Filed[]): Set<string> {
  return new Set(files.map(({ file }) => keyOf(file)));
}
