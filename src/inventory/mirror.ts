import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { errorKindOf } from "../homebox/errors.ts";
import { Events, type Signal } from "../homebox/events.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { loadCache, saveCache } from "./cache.ts";
import { Contents } from "./contents.ts";
import { DetailSync } from "./detail-sync.ts";
import { Files } from "./files.ts";
import { ListSync } from "./list-sync.ts";

/** How long one probe stays good. Without events, a change must show within a second. */
const PROBE_GOOD_FOR_MS = 900;
/** With them, within three: some changes raise no event, and a socket can be half open. */
const PROBE_GOOD_WITH_EVENTS_MS = 2500;
const TICK_MS = 30_000;
/** Between two routine whole lists, Homebox rests this many times as long as one took. */
const WHOLE_LIST_REST_FACTOR = 300;
const MAX_WHOLE_LIST_REST_MS = 600_000;
/** With no event for this long, whoever was working in Homebox has probably finished. */
const QUIET_MS = 20_000;
const OWN_EVENT_WITHIN_MS = 800;
/** An event can arrive just after a probe has found its change. */
const LATE_EVENT_MS = 200;

type Part = "entity" | "tag" | "wholeList";

/**
 * Decides when to ask Homebox what, so that `contents` follows it. The rule: an answer rests on a recent probe of the
 * newest rows, and whenever a probe may not tell the whole story, the whole list is read.
 */
export class Mirror {
  readonly contents = new Contents();
  readonly details: DetailSync;
  readonly files: Files;
  /** When Homebox last confirmed the contents. Zero if it never has. */
  confirmedAt = 0;
  /** Why the last attempt to do so failed. */
  problem: unknown;
  readonly #homebox: Homebox;
  readonly #cachePath: string;
  readonly #lists: ListSync[];
  readonly #stale = new Set<Part>();
  /** One timer for each event that our own writes are about to raise. */
  readonly #ownEvents: NodeJS.Timeout[] = [];
  #events: Events | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #quietTimer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #queued: Promise<void> | undefined;
  #listing: Promise<void> | undefined;
  #probedAt = 0;
  /** When the latest event that no round has looked into came, and when a round last found a change. */
  #eventAt = 0;
  #newsAt = 0;
  #wholeListDueAt = 0;
  #savedState = "";
  #saving: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(homebox: Homebox, cachePath: string) {
    this.#homebox = homebox;
    this.#cachePath = cachePath;
    this.details = new DetailSync(homebox, this.contents, () => Promise.allSettled([this.#listing]));
    this.files = new Files(homebox, this.contents, this.details);
    this.#lists = [false, true].map((isPlace) => new ListSync(homebox, this.contents, isPlace));
  }

  /** Loads the cache, and starts following Homebox in the background. */
  async open(): Promise<void> {
    const cached = await loadCache(this.#cachePath);
    if (cached) {
      for (const thing of cached.things) this.contents.set(thing);
      for (const [id, time] of cached.recordReadAt) this.contents.recordReadAt.set(id, time);
      this.contents.takeTags(cached.tags);
      this.contents.takeTypes(cached.types);
      this.confirmedAt = cached.confirmedAt;
      this.contents.seen.begin();
      this.#savedState = this.#state;
    }
    this.#events = new Events(this.#homebox, (signal) => this.#onSignal(signal));
    this.#ticker = setInterval(() => void this.#tick(), TICK_MS).unref();
    void this.refresh("wholeList", "tag");
  }

  /**
   * Resolves once the list's columns are current, or `problem` says why not. `exact` is for a write: it leaves no
   * second in which a change can hide for lack of events, and it waits for a silent Homebox.
   */
  async current({ exact = false } = {}): Promise<void> {
    const hasEvents = this.#events?.listening === true && !this.problem;
    const goodFor = hasEvents ? PROBE_GOOD_WITH_EVENTS_MS : exact ? 0 : PROBE_GOOD_FOR_MS;
    const isDue = this.#homebox.isRefused || Date.now() - this.#probedAt >= goodFor;
    const round = isDue ? this.refresh("entity", "tag") : this.#stale.size > 0 ? this.refresh() : this.#running;
    if (!round) return;
    if (exact || this.confirmedAt === 0) return round;
    await this.#homebox.liveness.watch(round).catch((error: unknown) => {
      this.problem = error;
    });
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
    clearTimeout(this.#quietTimer);
    this.#events?.close();
    this.details.close();
    this.files.close();
    await this.save();
  }

  save(): Promise<void> {
    this.#saving = this.#saving.then(async () => {
      const { things, tags, types, recordReadAt } = this.contents;
      const state = this.#state;
      if (state === this.#savedState || this.confirmedAt === 0) return;
      try {
        await saveCache(this.#cachePath, {
          confirmedAt: this.confirmedAt,
          recordReadAt: [...recordReadAt],
          tags: [...tags.values()],
          types: [...types.values()],
          things: this.contents.seen.asReported(things.values()),
        });
        this.#savedState = state;
      } catch (error) {
        log(`Could not save the cache: ${messageOf(error)}`);
      }
    });
    return this.#saving;
  }

  get #state(): string {
    return `${this.contents.version} ${this.contents.recordsRead}`;
  }

  #onSignal(signal: Signal): void {
    if (signal === "opened") void this.refresh("entity", "tag");
    else if (signal === "reopened") void this.refresh("wholeList", "tag");
    else if (signal === "tag") this.#refreshOnceQuiet("tag");
    else if (this.#ownEvents.length > 0) clearTimeout(this.#ownEvents.shift());
    else {
      this.#eventAt = Date.now();
      this.files.yieldToOthers();
      this.#refreshOnceQuiet("entity");
    }
  }

  /**
   * Every request of ours writes to Homebox's database, and SQLite then drops an upload that is under way, such as the
   * photos that the web app sends just after a new item. So only a question looks into an event at once.
   */
  #refreshOnceQuiet(part: Part): void {
    this.#stale.add(part);
    clearTimeout(this.#quietTimer);
    this.#quietTimer = setTimeout(() => {
      this.#quietTimer = undefined;
      void this.refresh();
    }, QUIET_MS).unref();
  }

  async #tick(): Promise<void> {
    if (!this.#running && !this.#quietTimer && Date.now() >= this.#wholeListDueAt) {
      // The currency changes without an event too. If this fails, so has the round.
      await Promise.allSettled([this.refresh("wholeList", "tag"), this.#homebox.signIn()]);
    }
    if (!this.#running && this.details.idle) this.contents.forgetWrites();
    await this.save();
  }

  #startRound(): Promise<void> {
    const parts = new Set(this.#stale);
    this.#stale.clear();
    if (this.#closed || parts.size === 0) return Promise.resolve();
    // While Homebox was away, anything may have happened to it, even the restore of a backup.
    if (this.problem) parts.add("wholeList").add("tag");
    const startedAt = Date.now();
    if (parts.has("tag") && parts.size > 1) this.#probedAt = startedAt;
    this.#running = this.#round(parts)
      .then(
        () => {
          this.confirmedAt = startedAt;
          this.problem = undefined;
          this.contents.seen.begin();
          void this.details.start().then(() => this.files.readRestInBackground());
        },
        (error: unknown) => {
          this.problem = error;
          // What failed is tried again by the next read after a pause, or at once if the cause may be mended.
          this.#probedAt = errorKindOf(error) === "unreachable" && this.confirmedAt > 0 ? Date.now() : 0;
        },
      )
      .finally(() => {
        this.#running = undefined;
      });
    return this.#running;
  }

  async #round(parts: Set<Part>): Promise<void> {
    const { api } = this.#homebox;
    await settleAll([
      parts.has("tag") && api.getTags().then((tags) => this.contents.takeTags(tags ?? [])),
      (parts.has("entity") || parts.has("wholeList")) && this.#syncThings(parts.has("wholeList")),
    ]);
  }

  async #syncThings(wholeList: boolean): Promise<void> {
    const eventAt = this.#eventAt;
    this.#eventAt = 0;
    const { version } = this.contents;
    const [checks] = await settleAll([
      settleAll(wholeList ? [] : this.#lists.map((list) => list.probe())),
      this.#homebox.api.getEntityTypes().then((types) => this.contents.takeTypes(types ?? [])),
    ] as const);
    let doubted = this.#lists.filter((_, index) => !checks[index]?.());
    const foundNothing = doubted.length === 0 && this.contents.version === version;
    if (foundNothing && eventAt > this.#newsAt + LATE_EVENT_MS) doubted = this.#lists;
    this.#listing = this.#listWhole(doubted);
    await this.#listing;
    if (this.contents.version !== version) this.#newsAt = Date.now();
  }

  async #listWhole(lists: ListSync[]): Promise<void> {
    const startedAt = Date.now();
    for (const dropGone of await settleAll(lists.map((list) => list.listAll()))) dropGone();
    if (lists.length < this.#lists.length) return;
    const restMs = Math.min(MAX_WHOLE_LIST_REST_MS, WHOLE_LIST_REST_FACTOR * (Date.now() - startedAt));
    this.#wholeListDueAt = Date.now() + restMs;
  }
}

/** Like `Promise.all`, but fails only once all are done, so that no request outlives its round. */
async function settleAll<Work extends readonly unknown[]>(
  work: Work,
): Promise<{ [K in keyof Work]: Awaited<Work[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
