import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { errorKindOf } from "../homebox/errors.ts";
import { Events, type Signal } from "../homebox/events.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { loadCache, saveCache } from "./cache.ts";
import { Contents } from "./contents.ts";
import { DetailSync } from "./detail-sync.ts";
import { ListSync } from "./list-sync.ts";

/** Without events, how long one probe stays good. A change must show within a second. */
const PROBE_GOOD_FOR_MS = 900;
/** Some changes raise no event, and a revoked key does not close the socket. */
const TICK_MS = 30_000;
const TICKS_PER_WHOLE_LIST = 20;
const OWN_EVENT_WITHIN_MS = 800;

type Part = "entity" | "tag" | "wholeList";

/** Decides when to ask Homebox what, so that `contents` follows it. */
export class Mirror {
  readonly contents = new Contents();
  readonly details: DetailSync;
  /** When Homebox last confirmed the contents. Zero if it never has. */
  confirmedAt = 0;
  /** Why the last attempt to do so failed. */
  problem: unknown;
  readonly #homebox: Homebox;
  readonly #cachePath: string;
  readonly #lists: ListSync[];
  readonly #stale = new Set<Part>(["entity", "tag"]);
  /** One timer for each event that our own writes are about to raise. */
  readonly #ownEvents: NodeJS.Timeout[] = [];
  #events: Events | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #queued: Promise<void> | undefined;
  #runningIsRoutine = false;
  #triedAt = 0;
  #ticks = 0;
  #savedVersion = 0;
  #saving: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(homebox: Homebox, cachePath: string) {
    this.#homebox = homebox;
    this.#cachePath = cachePath;
    this.details = new DetailSync(homebox, this.contents);
    this.#lists = [false, true].map((isPlace) => new ListSync(homebox, this.contents, isPlace));
  }

  /** Loads the cache, and starts following Homebox in the background. */
  async open(): Promise<void> {
    const cached = await loadCache(this.#cachePath);
    if (cached) {
      for (const thing of cached.things) this.contents.set(thing);
      this.contents.takeTags(cached.tags);
      this.contents.takeTypes(cached.types);
      for (const [index, list] of this.#lists.entries()) list.seenUpTo = cached.seenUpTo[index] ?? undefined;
      this.confirmedAt = cached.confirmedAt;
      this.contents.seen.begin();
      this.#savedVersion = this.contents.version;
    }
    this.#events = new Events(this.#homebox, (signal) => this.#onSignal(signal));
    this.#ticker = setInterval(() => void this.#tick(), TICK_MS).unref();
    void this.refresh();
  }

  /** No change is known to be on its way, and one would have been heard of. */
  get isCurrent(): boolean {
    return this.#isTrusted && this.#stale.size === 0 && (!this.#running || this.#runningIsRoutine);
  }

  get #isTrusted(): boolean {
    return this.#events?.listening === true && !this.problem && !this.#homebox.isRefused;
  }

  /**
   * Resolves once the list's columns hold every change made over a second ago, or `problem` says why not.
   * `exact` leaves no such second where there are no events to go by.
   */
  async current({ exact = false } = {}): Promise<void> {
    if (!this.#isTrusted && (exact || this.#homebox.isRefused || Date.now() - this.#triedAt > PROBE_GOOD_FOR_MS))
      await this.refresh("entity", "tag");
    else if (this.#stale.size > 0) await this.refresh();
    else if (!this.#runningIsRoutine || !this.#isTrusted) await this.#running;
  }

  /** Asks Homebox about these parts, in a round that starts no earlier than now. Callers share rounds. */
  refresh(...parts: Part[]): Promise<void> {
    for (const part of parts) this.#stale.add(part);
    if (!this.#running) return this.#startRound();
    this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      return this.#running ?? this.#startRound();
    });
    return this.#queued;
  }

  /**
   * Runs a write whose reply the caller gives to `contents`. Its one event is then no news, and skipping it saves
   * a probe per write. Events carry no id, so they are counted: one too many or too few means a probe after all.
   */
  async ownWrite<Result>(write: () => Promise<Result>): Promise<Result> {
    const lapse = setTimeout(() => {
      this.#ownEvents.splice(this.#ownEvents.indexOf(lapse), 1);
      this.#stale.add("entity");
    }, OWN_EVENT_WITHIN_MS).unref();
    this.#ownEvents.push(lapse);
    try {
      return await write();
    } catch (error) {
      // A failed PUT can be half applied.
      this.#stale.add("entity");
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#ticker);
    this.#events?.close();
    this.details.close();
    await this.save();
  }

  save(): Promise<void> {
    this.#saving = this.#saving.then(async () => {
      const { version, things, tags, types } = this.contents;
      if (version === this.#savedVersion || this.confirmedAt === 0) return;
      try {
        await saveCache(this.#cachePath, {
          confirmedAt: this.confirmedAt,
          seenUpTo: this.#lists.map((list) => list.seenUpTo),
          tags: [...tags.values()],
          types: [...types.values()],
          things: this.contents.seen.asReported(things.values()),
        });
        this.#savedVersion = version;
      } catch (error) {
        log(`Could not save the cache: ${messageOf(error)}`);
      }
    });
    return this.#saving;
  }

  #onSignal(signal: Signal): void {
    if (signal === "opened") void this.refresh("entity", "tag");
    else if (signal === "entity" && this.#ownEvents.length > 0) clearTimeout(this.#ownEvents.shift());
    else void this.refresh(signal);
  }

  async #tick(): Promise<void> {
    if (!this.#running && this.#events?.listening) {
      const isNews = this.#stale.size > 0;
      const round = this.refresh(++this.#ticks % TICKS_PER_WHOLE_LIST === 0 ? "wholeList" : "entity", "tag");
      this.#runningIsRoutine = !isNews;
      // The currency changes without an event too. If this fails, so has the round.
      await Promise.allSettled([round, this.#homebox.signIn()]);
    }
    if (!this.#running && this.details.idle) this.contents.forgetWrites();
    await this.save();
  }

  #startRound(): Promise<void> {
    const parts = new Set(this.#stale);
    this.#stale.clear();
    if (this.#closed || parts.size === 0) return Promise.resolve();
    const startedAt = Date.now();
    if (parts.size > 1) this.#triedAt = startedAt;
    this.#running = this.#round(parts)
      .then(
        () => {
          this.confirmedAt = startedAt;
          this.contents.seen.begin();
          this.problem = undefined;
        },
        (error: unknown) => {
          this.problem = error;
          // What failed is tried again by the next read after a pause, or at once if the cause may be mended.
          this.#triedAt = errorKindOf(error) === "unreachable" && this.confirmedAt > 0 ? Date.now() : 0;
        },
      )
      .finally(() => {
        this.#running = undefined;
        this.#runningIsRoutine = false;
      });
    return this.#running;
  }

  async #round(parts: Set<Part>): Promise<void> {
    const { api } = this.#homebox;
    const isRecovery = this.problem !== undefined;
    await settleAll([
      (isRecovery || parts.has("tag")) && api.getTags().then((tags) => this.contents.takeTags(tags ?? [])),
      (isRecovery || parts.has("entity") || parts.has("wholeList")) && this.#syncThings(parts.has("wholeList")),
    ]);
  }

  async #syncThings(wholeList: boolean): Promise<void> {
    const catchUp = async (list: ListSync): Promise<() => boolean> => {
      const check = wholeList ? () => false : await list.catchUp();
      this.details.start();
      return check;
    };
    const [checks] = await settleAll([
      settleAll(this.#lists.map(catchUp)),
      this.#homebox.api.getEntityTypes().then((types) => this.contents.takeTypes(types ?? [])),
    ] as const);
    const unexplained = this.#lists.filter((_, index) => !checks[index]?.());
    for (const dropGone of await settleAll(unexplained.map((list) => list.listAll()))) dropGone();
    this.details.start();
  }
}

/** Like `Promise.all`, but fails only once all are done, so that no request outlives its round. */
async function settleAll<Work extends readonly unknown[]>(
  work: Work,
): Promise<{ [K in keyof Work]: Awaited<Work[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
