import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../base/dates.ts";
import { messageOf } from "../../base/failure.ts";
import { groupBy } from "../../base/groups.ts";
import { log } from "../../base/log.ts";
import { background } from "../../base/task.ts";
import { atMost, nextTurn } from "../../base/waiting.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { SeenChange } from "../../inventory/seen.ts";
import type { Thing } from "../../inventory/thing.ts";
import { describeChange, describeNew, type Namer, namerFor } from "../describe.ts";
import type { Journal } from "../journal/journal.ts";
import type { WriteLock } from "../journal/lock.ts";
import { MAX_JOURNAL_DAYS } from "../journal/retention.ts";
import { type Happening, seenId, shardOf } from "../journal/timeline.ts";
import { pick, TAG } from "../slots.ts";
import { type News, newsIn, type Sighting } from "./news.ts";

const MAX_CLOSE_MS = 2000;

/** Writes what the mirror sees into the timeline. Under the write lock, so that processes record each change once. */
export class Recorder {
  readonly #inventory: Inventory;
  readonly #journal: Journal;
  readonly #lock: WriteLock;
  #waiting: Sighting[] = [];
  #flushing: Promise<void> | undefined;

  constructor(inventory: Inventory, journal: Journal, lock: WriteLock) {
    this.#inventory = inventory;
    this.#journal = journal;
    this.#lock = lock;
    inventory.mirror.contents.seen.listen((change) => this.#note(change));
  }

  /** Resolves once all that was seen is recorded. If that fails, it is kept for the next try. */
  flush(): Promise<void> {
    this.#flushing ??= this.#flush().finally(() => {
      this.#flushing = undefined;
    });
    return this.#flushing;
  }

  /** The next run will not see these changes again, so they get a moment to be recorded. */
  async close(): Promise<void> {
    if (this.#flushing || this.#waiting.length > 0) await atMost(MAX_CLOSE_MS, this.flush());
  }

  #note(change: SeenChange): void {
    const thing = (change.after ?? change.before) as Thing;
    this.#waiting.push({ ...change, thing, knownAt: Date.now(), confirmedAt: this.#inventory.mirror.confirmedAt });
    if (this.#flushing) return;
    this.flush().catch((error: unknown) => log(`Could not record a change made in Homebox: ${messageOf(error)}`));
  }

  async #flush(): Promise<void> {
    await this.#tidy();
    while (this.#waiting.length > 0) {
      // The rest of the sync brings the names of new places and tags.
      await this.#inventory.mirror.current();
      await this.#lock.hold(background.signal, () => this.#recordWaiting());
    }
  }

  async #recordWaiting(): Promise<void> {
    const { timeline } = this.#journal;
    const sightings = [...this.#waiting];
    const nameOf = this.#namer(sightings);
    const open = this.#journal.pending().flatMap((listed) => {
      const { unsettled, watched } = this.#journal.read(listed);
      return [...unsettled.values(), ...watched.values()];
    });
    for (const [shard, group] of groupBy(sightings, ({ thing }) => shardOf(thing.id))) {
      const recorded = timeline.around(shard);
      const ids = new Set(recorded.map(({ change }) => change));
      const byThing = groupBy(recorded, ({ thing }) => thing);
      for (const sighting of group) {
        const history = byThing.get(sighting.thing.id) ?? [];
        const news = this.#withoutDeletedTags(newsIn(sighting, history, open));
        if (!news) continue;
        const happening = happeningOf(sighting, news, ids, nameOf);
        timeline.add(happening);
        ids.add(happening.change);
        byThing.set(
          happening.thing,
          [...history, happening].sort((a, b) => a.knownAt - b.knownAt),
        );
      }
      timeline.trim(shard);
      // A flood must not stall replies, nor the renewal of the lock.
      await nextTurn();
    }
    this.#waiting = this.#waiting.slice(sightings.length);
  }

  /** Deleting a tag is no change to each thing that had it. */
  #withoutDeletedTags(news: News | undefined): News | undefined {
    if (news?.kind !== "changed") return news;
    const { tags } = this.#inventory.mirror.contents;
    const keys = Object.keys(news.after).filter(
      (key) => !key.startsWith(TAG) || news.after[key] || tags.has(key.slice(TAG.length)),
    );
    return keys.length > 0 ? { ...news, before: pick(news.before, keys), after: pick(news.after, keys) } : undefined;
  }

  /** Also knows the names of what has just been deleted. */
  #namer(sightings: Sighting[]): Namer {
    const { contents } = this.#inventory.mirror;
    const { currency } = this.#inventory;
    const deleted = sightings.filter(({ after }) => !after).map(({ thing }) => [thing.id, thing] as const);
    if (deleted.length === 0) return namerFor(contents, currency);
    return namerFor(
      { tags: contents.tags, types: contents.types, things: new Map([...deleted, ...contents.things]) },
      currency,
    );
  }

  /** Once a day, drops what is too old. The first time, indexes the changes of a version that had no timeline. */
  async #tidy(): Promise<void> {
    const journal = this.#journal;
    const stamp = join(journal.folder, "timeline-tidied");
    const tidiedAt = (): number => statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - tidiedAt() < DAY_MS || !statSync(journal.folder, { throwIfNoEntry: false })) return;
    await this.#lock.hold(background.signal, async () => {
      for (const listed of tidiedAt() === 0 ? journal.list().reverse() : []) {
        journal.index(listed);
        await nextTurn();
      }
      journal.timeline.expire(Date.now() - MAX_JOURNAL_DAYS * DAY_MS);
      writeFileSync(stamp, "", { mode: 0o600 });
    });
  }
}

function happeningOf(sighting: Sighting, news: News, takenIds: Set<string>, nameOf: Namer): Happening {
  const { thing, knownAt } = sighting;
  const at = Math.min(timeOf(sighting, news), knownAt);
  let time = at;
  while (takenIds.has(seenId(time, thing.id))) time++;
  return {
    change: seenId(time, thing.id),
    thing: thing.id,
    at,
    knownAt,
    label: `${thing.assetId || thing.id} ${thing.name}`,
    summary: summaryOf(news, nameOf),
    ...news,
    ...(news.kind === "deleted" && {
      deleted: {
        isPlace: thing.isPlace,
        files: thing.attachments.map(({ title }) => title),
        lastThereAt: sighting.confirmedAt,
      },
    }),
  };
}

/** Homebox stamps additions and edits. For anything else there is only the time when we noticed. */
function timeOf({ before, after, knownAt }: Sighting, { kind }: News): number {
  if (!after) return knownAt;
  if (kind === "added") return Date.parse(after.createdAt);
  const stamp = Date.parse(after.updatedAt);
  return !before || stamp > Date.parse(before.updatedAt) ? stamp : knownAt;
}

function summaryOf({ kind, before, after }: News, nameOf: Namer): string {
  if (kind === "added") return `added ${describeNew(after, nameOf)}`;
  if (kind === "deleted") return `deleted, was ${describeNew(before, nameOf)}`;
  return describeChange(before, after, Object.keys(after), nameOf);
}
