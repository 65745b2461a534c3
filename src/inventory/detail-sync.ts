import { setTimeout as sleep } from "node:timers/promises";
import type { Task } from "../base/task.ts";
import { unlessMissing } from "../homebox/errors.ts";
import type { Homebox } from "../homebox/homebox.ts";
import type { Contents } from "./contents.ts";
import type { Thing } from "./thing.ts";

/** Two keep a local Homebox busy; the others hide a network's delay. */
const READERS = 4;
/** A PUT moves `updatedAt` before it writes custom fields, so a record this young may be half written. */
const SETTLED_AFTER_MS = 2000;
const READ_AGAIN_MS = 700;
/** Well inside the minute after which clients give up on a call. */
const MAX_WAIT_MS = 25_000;
const FAILURES_IN_A_ROW = 8;

/** Reads full records, which Homebox gives one request at a time. */
export class DetailSync {
  /** Why the last round left records unread. */
  problem: unknown;
  readonly #homebox: Homebox;
  readonly #contents: Contents;
  /** Held, but worth reading again. No answer waits for these. */
  readonly #doubtful = new Set<string>();
  readonly #reading = new Set<string>();
  readonly #failed = new Set<string>();
  readonly #waiters = new Set<() => void>();
  #readers = 0;
  #failuresInARow = 0;
  #closed = false;

  constructor(homebox: Homebox, contents: Contents) {
    this.#homebox = homebox;
    this.#contents = contents;
  }

  get idle(): boolean {
    return this.#readers === 0;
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
    if (record && Math.abs(askedAt - Date.parse(record.updatedAt)) < SETTLED_AFTER_MS) {
      void sleep(READ_AGAIN_MS, undefined, { ref: false }).then(() => this.doubt([id]));
    }
    return this.#contents.things.get(id);
  }

  doubt(ids: Iterable<string>): void {
    for (const id of ids) this.#doubtful.add(id);
    this.start();
  }

  /** Starts on whatever is unread, also on what failed before. */
  start(): void {
    if (this.idle) {
      this.#failed.clear();
      this.#failuresInARow = 0;
    }
    const wanted = Math.min(READERS, this.#contents.unread.size + this.#doubtful.size);
    for (let more = wanted - this.#readers; more > 0; more--) void this.#work();
  }

  /** Waits until nothing is unread, but not if the pace so far shows that this would take too long. */
  async wait(task: Task): Promise<void> {
    const { unread } = this.#contents;
    if (unread.size === 0) return;
    this.start();
    const startedAt = Date.now();
    const atFirst = unread.size;
    while (unread.size > this.#failed.size && !this.idle) {
      task.signal.throwIfAborted();
      const elapsed = Date.now() - startedAt;
      const done = atFirst - unread.size;
      if (elapsed > 2000 && (elapsed / Math.max(1, done)) * atFirst > MAX_WAIT_MS) return;
      task.progress(Math.max(0, done), atFirst, "Reading records from Homebox");
      await new Promise<void>((wake) => this.#waiters.add(wake));
    }
  }

  close(): void {
    this.#closed = true;
  }

  async #work(): Promise<void> {
    this.#readers++;
    for (let id = this.#next(); id !== undefined; id = this.#next()) {
      this.#reading.add(id);
      try {
        await this.read(id);
        this.#doubtful.delete(id);
        this.#failuresInARow = 0;
      } catch (error) {
        this.problem = error;
        this.#failed.add(id);
        this.#failuresInARow++;
      }
      this.#reading.delete(id);
      this.#wake();
    }
    this.#readers--;
    if (this.idle && this.#failed.size === 0) this.problem = undefined;
    this.#wake();
  }

  #next(): string | undefined {
    if (this.#closed || this.#failuresInARow >= FAILURES_IN_A_ROW) return undefined;
    for (const queue of [this.#contents.unread, this.#doubtful]) {
      for (const id of queue) if (!this.#reading.has(id) && !this.#failed.has(id)) return id;
    }
    return undefined;
  }

  #wake(): void {
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }
}
