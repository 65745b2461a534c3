import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ageOf } from "../base/dates.ts";
import type { Task } from "../base/task.ts";
import { errorKindOf } from "../homebox/errors.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { listAll } from "../homebox/listing.ts";
import type { Contents } from "./contents.ts";
import { type DetailSync, READERS } from "./detail-sync.ts";
import type { Thing } from "./thing.ts";
import { waitFor } from "./waiting.ts";

/** A question about more things than this may go by their files as last read. */
export const MAX_LIVE_FILES = 500;
/** Such a question has this many of the oldest read again behind it, so that asking again makes things better. */
const MAX_RENEWED = 100;
const RENEW_AFTER_MS = 60_000;
const PHOTOS_GOOD_FOR_MS = 900;
/** In the background, Homebox rests this many times as long as each record took it. */
const REST_FACTOR = 4;
const MIN_REST_MS = 20;
const START_AFTER_MS = 5000;
const YIELD_FOR_MS = 60_000;

/** Files change with no event and no new stamp, and only a thing's own record lists them. */
export class Files {
  readonly #homebox: Homebox;
  readonly #contents: Contents;
  readonly #details: DetailSync;
  readonly #queued = new Set<string>();
  #photos: { askedAt: number; done: Promise<void> } | undefined;
  #yieldUntil = 0;
  #closed = false;

  constructor(homebox: Homebox, contents: Contents, details: DetailSync) {
    this.#homebox = homebox;
    this.#contents = contents;
    this.#details = details;
  }

  /** For a question: makes the files of these things known, and gives a caveat if that is not from just now. */
  async know(things: readonly Thing[], task: Task): Promise<string[]> {
    if (things.length > MAX_LIVE_FILES) {
      await this.readOnce(things, task);
      return this.#asLastRead(things, ` Up to ${MAX_LIVE_FILES} things are read afresh, so a narrower where is exact.`);
    }
    try {
      await this.readLive(things, task);
      return [];
    } catch (error) {
      if (errorKindOf(error) !== "unreachable" || things.some(({ id }) => this.#readAt(id) === 0)) throw error;
      return this.#asLastRead(things, "");
    }
  }

  readLive(things: readonly Thing[], task: Task): Promise<void> {
    return this.#read(things, task, () => true, "");
  }

  /** Reads those that only an export has shown so far. */
  readOnce(things: readonly Thing[], task: Task): Promise<void> {
    return this.#read(things, task, ({ id }) => this.#readAt(id) === 0, " Or ask again later: the reading goes on.");
  }

  async #read(things: readonly Thing[], task: Task, isDue: (thing: Thing) => boolean, advice: string): Promise<void> {
    const due = things.filter(isDue);
    if (due.length === 0) return;
    const limit = pLimit(READERS);
    let left = due.length;
    const work = limit.map(due, async (thing) => {
      if (isDue(thing)) await this.#details.read(thing.id);
      left--;
    });
    await waitFor(this.#homebox.liveness.watch(work), task, {
      activity: "Reading which files things have",
      left: () => left,
      refusal: () =>
        `This needs ${left} more records, which Homebox gives too slowly for one call. Narrow where to at most ` +
        `${MAX_LIVE_FILES} things, such as one place or the dearer ones.${advice}`,
    }).finally(() => limit.clearQueue());
  }

  /** Reads, gently, the records that only an export has shown so far. The cache keeps how far this got. */
  readRestInBackground(): void {
    const { things, recordReadAt } = this.#contents;
    if (recordReadAt.size < things.size) this.#queue([...things.keys()].filter((id) => !recordReadAt.has(id)));
  }

  /** Call when someone is at work in Homebox. On SQLite, any request of ours can make their save or upload fail. */
  yieldToOthers(): void {
    this.#yieldUntil = Date.now() + YIELD_FOR_MS;
  }

  /** The list can tell which things have a main photo, in one request. */
  refreshPhotos(): Promise<void> {
    if (!this.#photos || Date.now() - this.#photos.askedAt > PHOTOS_GOOD_FOR_MS) {
      this.#photos = { askedAt: Date.now(), done: this.#listPhotos() };
    }
    return this.#photos.done;
  }

  close(): void {
    this.#closed = true;
  }

  #readAt(id: string): number {
    return this.#contents.recordReadAt.get(id) ?? 0;
  }

  #asLastRead(things: readonly Thing[], advice: string): string[] {
    const known = things.filter(({ id }) => this.#readAt(id) > 0).map(({ id }) => id);
    const oldest = known.sort((a, b) => this.#readAt(a) - this.#readAt(b)).slice(0, MAX_RENEWED);
    const readAt = this.#readAt(oldest[0] ?? "");
    if (oldest.length === 0 || Date.now() - readAt < 1000) return [];
    this.#queue(oldest.filter((id) => Date.now() - this.#readAt(id) > RENEW_AFTER_MS));
    return [`Files are as read up to ${ageOf(readAt)} ago.${advice}`];
  }

  #queue(ids: string[]): void {
    const wasIdle = this.#queued.size === 0;
    for (const id of ids) this.#queued.add(id);
    // After a failure, the next round of the mirror starts this again.
    if (wasIdle && ids.length > 0) this.#readQueued().catch(() => this.#queued.clear());
  }

  async #readQueued(): Promise<void> {
    let restMs = START_AFTER_MS;
    for (const id of this.#queued) {
      const isDue = (): boolean => this.#contents.things.has(id) && Date.now() - this.#readAt(id) > RENEW_AFTER_MS;
      if (isDue()) await sleep(restMs, undefined, { ref: false });
      while (Date.now() < this.#yieldUntil) await sleep(this.#yieldUntil - Date.now(), undefined, { ref: false });
      if (this.#closed) return;
      const startedAt = performance.now();
      if (isDue()) await this.#details.read(id).catch(unlessOnlyThisRecord);
      restMs = Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - startedAt));
      this.#queued.delete(id);
    }
  }

  async #listPhotos(): Promise<void> {
    const contents = this.#contents;
    const moment = contents.moment();
    const [items, places] = await Promise.all(
      [false, true].map((isLocation) =>
        listAll(this.#homebox, { isLocation, onlyWithPhoto: true }, (rows) => contents.takeRows(rows, moment)),
      ),
    );
    for (const thing of contents.things.values()) {
      const isGone = thing.imageId && !items?.has(thing.id) && !places?.has(thing.id);
      if (isGone && !contents.writtenSince(thing.id, moment)) {
        contents.set({ ...thing, imageId: undefined, thumbnailId: undefined, readAt: 0 });
      }
    }
  }
}

/** One record that Homebox cannot give must not hold up the others. */
function unlessOnlyThisRecord(error: unknown): void {
  if (errorKindOf(error) !== "rejected") throw error;
}
