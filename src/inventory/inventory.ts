import { join } from "node:path";
import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { ageOf } from "../base/dates.ts";
import { Failure, messageOf } from "../base/failure.ts";
import { digest } from "../base/store.ts";
import { background, type Task } from "../base/task.ts";
import { quote } from "../base/text.ts";
import { errorKindOf } from "../homebox/errors.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { listAll } from "../homebox/listing.ts";
import type { Need } from "./fields.ts";
import { Mirror } from "./mirror.ts";
import { type Results, search } from "./search/search.ts";
import { TermIndex } from "./search/term-index.ts";
import { ShownIds } from "./shown-ids.ts";
import { Snapshot } from "./snapshot.ts";
import { isOwned, type Thing } from "./thing.ts";
import { compile, type Filter, needsOf, selects } from "./where/filter.ts";
import { type Expression, parseWhere } from "./where/syntax.ts";

const PHOTOS_GOOD_FOR_MS = 900;
const FILES_GOOD_FOR_MS = 60_000;

export interface View {
  snapshot: Snapshot;
  /** What is stale or missing. Every answer made from the snapshot must pass these on. */
  caveats: string[];
}

export interface Selection extends View {
  things: Thing[];
  /** The filter as it was parsed. */
  expression: Expression;
  filter: Filter;
  /** The filter asks about something that is not known yet, or Homebox is down. No write may go by it. */
  isUncertain: boolean;
}

export interface SelectOptions {
  /** What counts when the filter does not say. By default, items still owned. */
  scope?: (thing: Thing) => boolean;
  /** What the answer needs, beyond what the filter does. By default, details. */
  needs?: Need[];
}

/** Answers from the mirror, and says when that is not the whole or the current truth. */
export class Inventory {
  readonly mirror: Mirror;
  readonly #homebox: Homebox;
  readonly #shown: ShownIds;
  readonly #index = new TermIndex();
  #latest: { version: number; snapshot: Snapshot } | undefined;
  #photos: { askedAt: number; done: Promise<void> } | undefined;

  private constructor(homebox: Homebox, mirror: Mirror, shown: ShownIds) {
    this.#homebox = homebox;
    this.mirror = mirror;
    this.#shown = shown;
  }

  static async open(homebox: Homebox, folder: string): Promise<Inventory> {
    const mirror = new Mirror(homebox, join(folder, "cache", `mirror-${digest(homebox.url)}.jsonl`));
    const [shown] = await Promise.all([ShownIds.open(join(folder, "shown-asset-ids.json")), mirror.open()]);
    return new Inventory(homebox, mirror, shown);
  }

  /** Builds the search index ahead of the first question. */
  async warmUp(): Promise<void> {
    const { snapshot } = await this.view(background);
    this.#index.follow(snapshot);
  }

  get currency(): string {
    return this.#homebox.identity.collection.currency;
  }

  /** The mirror as it stands, without asking Homebox. */
  get snapshot(): Snapshot {
    const { contents } = this.mirror;
    if (this.#latest?.version !== contents.version || this.#latest.snapshot.currency !== this.currency) {
      this.#latest = { version: contents.version, snapshot: new Snapshot(contents, this.#shown, this.currency) };
    }
    return this.#latest.snapshot;
  }

  /** Current names, places and tags: enough to resolve references before asking Homebox itself. */
  async read(task: Task): Promise<Snapshot> {
    return (await this.view(task, [])).snapshot;
  }

  async view(task: Task, needs: Iterable<Need> = ["details"]): Promise<View> {
    const wanted = new Set(needs);
    const { mirror } = this;
    await mirror.current();
    task.signal.throwIfAborted();
    const caveats: string[] = [];
    if (mirror.problem) {
      this.#checkCacheMayAnswer(mirror.problem);
      caveats.push(`From the cache, ${ageOf(mirror.confirmedAt)} old. ${messageOf(mirror.problem)}`);
    } else {
      if (wanted.has("photos")) await this.#refreshPhotos();
      if (wanted.has("details") || wanted.has("files")) await mirror.details.wait(task);
    }
    const { snapshot } = this;
    if (snapshot.unread > 0 && (wanted.has("details") || wanted.has("files")))
      caveats.push(this.#unreadCaveat(snapshot));
    if (wanted.has("files")) caveats.push(...this.#refreshFilesBehind(snapshot));
    return { snapshot, caveats };
  }

  /** The things that a `where` filter selects. No filter selects everything in scope. */
  async select(where: string | Expression | undefined, task: Task, options: SelectOptions = {}): Promise<Selection> {
    const { scope = isOwned, needs = ["details"] } = options;
    const { filter, ...view } = await this.filter(where, task, needs);
    return { ...view, filter, things: view.snapshot.all.filter((thing) => selects(filter, thing, scope)) };
  }

  /** Like `select`, for a write: where files decide, up to `maxThings` matches are read again first. */
  async selectLive(where: string | undefined, task: Task, maxThings: number): Promise<Selection> {
    const selection = await this.select(where, task);
    const needs = needsOf(selection.expression);
    if (!(needs.has("files") || needs.has("photos")) || selection.things.length > maxThings) return selection;
    for (const { id } of selection.things) await this.mirror.details.read(id);
    return this.select(selection.expression, task);
  }

  /** Like `select`, for a caller that applies the filter itself. */
  async filter(
    where: string | Expression | undefined,
    task: Task,
    needs: Need[] = ["details"],
  ): Promise<Omit<Selection, "things">> {
    const expression = typeof where === "object" ? where : parseWhere(where ?? "");
    const filterNeeds = needsOf(expression);
    const view = await this.view(task, [...needs, ...filterNeeds]);
    const isUncertain = this.mirror.problem !== undefined || (filterNeeds.has("details") && view.snapshot.unread > 0);
    return { ...view, expression, filter: compile(expression, view.snapshot), isUncertain };
  }

  /** These things with their files known, in the same order, without any that have since been deleted. */
  async withFiles(things: readonly Thing[], task: Task): Promise<View & { things: Thing[] }> {
    for (const { id } of things) {
      task.signal.throwIfAborted();
      await this.mirror.details.read(id);
    }
    const { snapshot } = this;
    return { snapshot, caveats: [], things: things.flatMap(({ id }) => snapshot.things.get(id) ?? []) };
  }

  search(snapshot: Snapshot, query: string): Results {
    return search(this.#index, snapshot, query);
  }

  /** One thing read live, as its attachments must be: they change without any signal. */
  async live(thing: Pick<Thing, "id" | "name">): Promise<Thing> {
    const current = await this.mirror.details.read(thing.id);
    if (!current) throw new Failure(`${quote(thing.name)} has just been deleted in Homebox.`);
    return current;
  }

  /** Read live: of one thing, or of all. */
  async maintenance(id?: string): Promise<MaintenanceEntryWithDetails[]> {
    const { api } = this.#homebox;
    const entries = await (id
      ? api.getEntitiesByIdMaintenance({ id, status: "both" })
      : api.getMaintenance({ status: "both" }));
    return entries ?? [];
  }

  async close(): Promise<void> {
    await Promise.all([this.mirror.close(), this.#shown.save()]);
  }

  /** The cache may answer while Homebox is down, but never when Homebox refuses our credentials. */
  #checkCacheMayAnswer(problem: unknown): void {
    const errorKind = errorKindOf(problem);
    if (this.mirror.confirmedAt === 0 || (errorKind !== "unreachable" && errorKind !== "rejected")) throw problem;
  }

  #unreadCaveat({ unread, all }: Snapshot): string {
    const { problem } = this.mirror.details;
    if (errorKindOf(problem) === "refused") throw problem;
    return (
      `Incomplete: ${unread} of ${all.length} records are not read yet. Their names, places, tags, quantities and ` +
      "prices count; their makers, serials, vendors, dates, notes and custom fields do not. " +
      (problem ? messageOf(problem) : "The sync goes on: ask again shortly.")
    );
  }

  /** Adding a photo changes no `updatedAt` and raises no event, but the list can tell which things have one. */
  #refreshPhotos(): Promise<void> {
    const { contents } = this.mirror;
    const refresh = async (): Promise<void> => {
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
    };
    if (!this.#photos || Date.now() - this.#photos.askedAt > PHOTOS_GOOD_FOR_MS) {
      this.#photos = { askedAt: Date.now(), done: refresh() };
    }
    return this.#photos.done;
  }

  #refreshFilesBehind({ all }: Snapshot): string[] {
    const read = all.filter((thing) => thing.readAt > 0);
    const oldest = read.reduce((time, thing) => Math.min(time, thing.readAt), Date.now());
    if (Date.now() - oldest < 1000) return [];
    const old = read.filter((thing) => Date.now() - thing.readAt > FILES_GOOD_FOR_MS);
    this.mirror.details.doubt(old.map((thing) => thing.id));
    return [
      `Receipts and manuals are as read up to ${ageOf(oldest)} ago${old.length > 0 ? ", and are being read again" : ""}.`,
    ];
  }
}
