import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { unlessMissing } from "../homebox/errors.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { loadInBulk } from "./bulk-load.ts";
import type { Contents } from "./contents.ts";
import type { Thing } from "./thing.ts";

/** Two keep a local Homebox busy; the others hide a network's delay. */
export const READERS = 4;
/** A PUT moves `updatedAt` before it writes custom fields, so a record this young may be half written. */
const SETTLED_AFTER_MS = 2000;
const READ_AGAIN_MS = 700;
/** Only so many PUTs can have been under way during an export. */
const MAX_HALF_WRITTEN = 16;
const MAX_FAILURES_IN_A_ROW = 8;
/** An export costs Homebox about as much as this many single records, or one in `RECORDS_PER_EXPORT_SHARE`. */
const MIN_FOR_EXPORT = 100;
const RECORDS_PER_EXPORT_SHARE = 75;
/** After an export fails, the next waits this many times as long as that one took. */
const EXPORT_REST_FACTOR = 30;
const MIN_EXPORT_REST_MS = 30_000;

/** Reads what the list lacks: from the export when many things are unread, and otherwise one record at a time. */
export class DetailSync {
  /** Why the last run left records unread. */
  problem: unknown;
  readonly #homebox: Homebox;
  readonly #contents: Contents;
  readonly #listed: () => Promise<unknown>;
  /** Held, but worth reading again. No answer waits for these. */
  readonly #doubtful = new Set<string>();
  /** Of this run: what is being read or could not be, and what an export has already been asked for. */
  readonly #taken = new Set<string>();
  readonly #askedOfExport = new Set<string>();
  readonly #readers = new Set<Promise<void>>();
  #running: Promise<void> | undefined;
  #failuresInARow = 0;
  #mayExportAt = 0;
  #closed = false;

  /** `listed` resolves when no list is half read. */
  constructor(homebox: Homebox, contents: Contents, listed: () => Promise<unknown>) {
    this.#homebox = homebox;
    this.#contents = contents;
    this.#listed = listed;
  }

  get idle(): boolean {
    return !this.#running;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** Reads one record now. */
  async read(id: string): Promise<Thing | undefined> {
    const moment = this.#contents.moment();
    const askedAt = this.#homebox.now();
    const before = this.#contents.things.get(id)?.updatedAt;
    const record = await unlessMissing(this.#homebox.api.getEntitiesById({ id }));
    const held = this.#contents.things.get(id);
    const isOvertaken = held && held.updatedAt !== before && held.updatedAt !== record?.updatedAt;
    if (isOvertaken && !this.#contents.writtenSince(id, moment)) return this.read(id);
    this.#contents.takeRecord(id, record, moment);
    if (record) this.#readAgainIfYoung([record], askedAt);
    return this.#contents.things.get(id);
  }

  doubt(ids: Iterable<string>): void {
    for (const id of ids) this.#doubtful.add(id);
    void this.start();
  }

  /** Starts on whatever is unread, also on what failed before. Resolves when no more can be read. */
  start(): Promise<void> {
    if (this.#running && this.#readers.size > 0) this.#addReaders();
    this.#running ??= this.#run().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  close(): void {
    this.#closed = true;
  }

  async #run(): Promise<void> {
    this.problem = undefined;
    this.#failuresInARow = 0;
    this.#taken.clear();
    this.#askedOfExport.clear();
    do {
      if (this.#isExportWorthwhile()) await this.#export();
      this.#addReaders();
      while (this.#readers.size > 0) await Promise.all(this.#readers);
    } while (this.#isExportWorthwhile() || this.#next() !== undefined);
  }

  #isExportWorthwhile(): boolean {
    if (this.#closed || Date.now() < this.#mayExportAt) return false;
    const { unread, things } = this.#contents;
    const enough = Math.max(MIN_FOR_EXPORT, things.size / RECORDS_PER_EXPORT_SHARE);
    return unread.size - this.#askedOfExport.size >= enough;
  }

  async #export(): Promise<void> {
    await this.#listed();
    const startedAt = Date.now();
    const askedAt = this.#homebox.now();
    try {
      const wanted = await loadInBulk(this.#homebox, this.#contents);
      for (const { id } of wanted) if (this.#contents.unread.has(id)) this.#askedOfExport.add(id);
      this.#readAgainIfYoung(wanted, askedAt);
    } catch (error) {
      this.#mayExportAt = Date.now() + Math.max(MIN_EXPORT_REST_MS, EXPORT_REST_FACTOR * (Date.now() - startedAt));
      if (!this.#closed) log(`Reading records one by one, since Homebox's export is of no use: ${messageOf(error)}`);
    }
  }

  #addReaders(): void {
    while (this.#readers.size < READERS && this.#next() !== undefined && !this.#isExportWorthwhile()) {
      const reader = this.#readOneByOne().then(() => void this.#readers.delete(reader));
      this.#readers.add(reader);
    }
  }

  async #readOneByOne(): Promise<void> {
    for (let id = this.#next(); id !== undefined && !this.#isExportWorthwhile(); id = this.#next()) {
      this.#taken.add(id);
      try {
        await this.read(id);
        for (const set of [this.#taken, this.#doubtful, this.#askedOfExport]) set.delete(id);
        this.#failuresInARow = 0;
      } catch (error) {
        this.problem = error;
        this.#failuresInARow++;
      }
    }
  }

  /** What every question waits for comes first. */
  #next(): string | undefined {
    if (this.#closed || this.#failuresInARow >= MAX_FAILURES_IN_A_ROW) return undefined;
    const { blank, unread } = this.#contents;
    for (const queue of [blank, unread, this.#doubtful]) {
      for (const id of queue) if (!this.#taken.has(id)) return id;
    }
    return undefined;
  }

  #readAgainIfYoung(things: Pick<Thing, "id" | "updatedAt">[], askedAt: number): void {
    const ids = things
      .filter(({ updatedAt }) => Math.abs(askedAt - Date.parse(updatedAt)) < SETTLED_AFTER_MS)
      .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))
      .slice(0, MAX_HALF_WRITTEN)
      .map(({ id }) => id);
    if (ids.length > 0) void sleep(READ_AGAIN_MS, undefined, { ref: false }).then(() => this.doubt(ids));
  }
}
