import { join } from "node:path";
import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { ageOf } from "../base/dates.ts";
import { Failure, messageOf } from "../base/failure.ts";
import { finder } from "../base/groups.ts";
import { digest } from "../base/store.ts";
import { background, type Task } from "../base/task.ts";
import { quote } from "../base/text.ts";
import { nextTurn } from "../base/waiting.ts";
import { errorKindOf } from "../homebox/errors.ts";
import type { Homebox } from "../homebox/homebox.ts";
import type { Need } from "./fields.ts";
import { Mirror } from "./mirror.ts";
import { type Results, search } from "./search/search.ts";
import { TermIndex } from "./search/term-index.ts";
import { ShownIds } from "./shown-ids.ts";
import { Snapshot, type TasksDone } from "./snapshot.ts";
import { hasFieldTypes, isOwned, type Thing } from "./thing.ts";
import { waitFor, withDeadline } from "./waiting.ts";
import { withoutFileTerms } from "./where/candidates.ts";
import { compile, type Filter, needsOf, selects } from "./where/filter.ts";
import { type Expression, parseWhere } from "./where/syntax.ts";

export interface View {
  snapshot: Snapshot;
  /** How old the answer is, where it cannot be current. Every answer made from the snapshot must pass these on. */
  caveats: string[];
}

export interface Selection extends View {
  things: Thing[];
  /** The filter as it was parsed. */
  expression: Expression;
  filter: Filter;
  /** Homebox is down, so this is from the cache. No write may go by it. */
  isUncertain: boolean;
}

export interface SelectOptions {
  /** What counts when the filter does not say. By default, items still owned. */
  scope?: (thing: Thing) => boolean;
  /** What the answer needs, beyond what the filter does. By default, details. */
  needs?: Need[];
  /** Where files decide, every candidate is then read live, however many there are. */
  isForWrite?: boolean;
}

type Filtered = Omit<Selection, "things">;

interface FilePlan {
  /** The things whose files matter, given the rest of the filter. */
  candidates(rest: Filter, snapshot: Snapshot): Thing[];
  isForWrite: boolean;
}

/** Of the things that a filter may match, those whose files the answer depends on. */
export type Narrow = (candidates: Thing[], snapshot: Snapshot) => Thing[];

/** Answers from the mirror. A question waits for what it needs, or is refused. */
export class Inventory {
  readonly mirror: Mirror;
  readonly #homebox: Homebox;
  readonly #shown: ShownIds;
  readonly #index = new TermIndex();
  #tasksDone: TasksDone = () => [];
  #latest: { version: number; snapshot: Snapshot } | undefined;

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
    await this.view(background);
    // A question that waited for the same load may need no index.
    await nextTurn();
    this.#index.follow(this.snapshot);
  }

  get currency(): string {
    return this.#homebox.identity.collection.currency;
  }

  /** The mirror as it stands, without asking Homebox. */
  get snapshot(): Snapshot {
    const { contents } = this.mirror;
    if (this.#latest?.version !== contents.version || this.#latest.snapshot.currency !== this.currency) {
      const snapshot = new Snapshot(contents, this.#shown, this.currency, (id) => this.#tasksDone(id));
      this.#latest = { version: contents.version, snapshot };
    }
    return this.#latest.snapshot;
  }

  /** Current names, places and tags: enough to resolve references before asking Homebox itself. */
  async read(task: Task): Promise<Snapshot> {
    return (await this.view(task, [])).snapshot;
  }

  /** The collection with all that is needed, except files, which `filter` and `withFiles` read for chosen things. */
  async view(asker: Task, needs: Iterable<Need> = ["details"]): Promise<View> {
    const task = withDeadline(asker);
    const wanted = new Set(needs);
    const { mirror } = this;
    await waitFor(mirror.current(), task, {
      activity: "Listing what Homebox holds",
      left: () => 1,
      refusal: () => "Homebox is still listing what it holds. Ask again shortly.",
    });
    task.signal.throwIfAborted();
    if (!mirror.problem && wanted.has("photos")) await this.#homebox.liveness.watch(mirror.files.refreshPhotos());
    if (wanted.has("maintenance")) {
      const done = (await this.maintenance()).filter(({ completedDate }) => completedDate);
      this.#tasksDone = finder(done, ({ itemID }) => itemID);
    }
    return this.#viewWith(wanted, task);
  }

  /** The things that a `where` filter selects. No filter selects everything in scope. */
  async select(where: string | Expression | undefined, task: Task, options: SelectOptions = {}): Promise<Selection> {
    const { scope = isOwned, needs = ["details"], isForWrite = false } = options;
    const inScope = (filter: Filter, { all }: Snapshot): Thing[] =>
      all.filter((thing) => selects(filter, thing, scope));
    const filtered = await this.#filter(where, task, needs, { candidates: inScope, isForWrite });
    return { ...filtered, things: inScope(filtered.filter, filtered.snapshot) };
  }

  /** Like `select`, for a caller that applies the filter itself, also to things that are not owned. */
  filter(
    where: string | Expression | undefined,
    task: Task,
    needs: Need[] = ["details"],
    narrow: Narrow = (candidates) => candidates,
  ): Promise<Filtered> {
    const candidates: FilePlan["candidates"] = (rest, snapshot) => narrow(snapshot.all.filter(rest.matches), snapshot);
    return this.#filter(where, task, needs, { candidates, isForWrite: false });
  }

  /** These things with their files known, in the same order, without any that have since been deleted. */
  async withFiles(things: readonly Thing[], task: Task): Promise<View & { things: Thing[] }> {
    const caveats = await this.mirror.files.know(things, task);
    const { snapshot } = this;
    return { snapshot, caveats, things: things.flatMap(({ id }) => snapshot.things.get(id) ?? []) };
  }

  search(snapshot: Snapshot, query: string): Results {
    return search(this.#index, snapshot, query);
  }

  /** One thing read live, as its attachments must be: they change without any signal. */
  async live(thing: Pick<Thing, "id" | "name">): Promise<Thing> {
    const current = await this.#homebox.liveness.watch(this.mirror.details.read(thing.id));
    if (!current) throw new Failure(`${quote(thing.name)} has just been deleted in Homebox.`);
    return current;
  }

  /** Read live: of one thing, or of all. */
  async maintenance(id?: string): Promise<MaintenanceEntryWithDetails[]> {
    const { api, liveness } = this.#homebox;
    const entries = await liveness.watch(
      id ? api.getEntitiesByIdMaintenance({ id, status: "both" }) : api.getMaintenance({ status: "both" }),
    );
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

  async #filter(where: string | Expression | undefined, asker: Task, needs: Need[], plan: FilePlan): Promise<Filtered> {
    const task = withDeadline(asker);
    const expression = typeof where === "object" ? where : parseWhere(where ?? "");
    // Even whether a thing is still owned depends on more than the list shows.
    const wanted = new Set<Need>(["columns", ...needs, ...needsOf(expression)]);
    let view = await this.view(task, wanted);
    if (wanted.has("files") || wanted.has("fieldTypes")) {
      const candidates = plan.candidates(compile(withoutFileTerms(expression), view.snapshot), view.snapshot);
      const { files } = this.mirror;
      const caveats: string[] = [];
      if (!wanted.has("files"))
        await files.readOnce(
          candidates.filter((thing) => !hasFieldTypes(thing)),
          task,
        );
      else if (plan.isForWrite) await files.readLive(candidates, task);
      else caveats.push(...(await files.know(candidates, task)));
      view = await this.#viewWith(wanted, task);
      view.caveats.push(...caveats);
    }
    const isUncertain = this.mirror.problem !== undefined;
    return { ...view, expression, filter: compile(expression, view.snapshot), isUncertain };
  }

  /** The mirror, once no thing lacks the details that are wanted. */
  async #viewWith(wanted: Set<Need>, task: Task): Promise<View> {
    const { mirror } = this;
    const { unread, blank } = mirror.contents;
    const needsAll = wanted.has("details") || wanted.has("files") || wanted.has("fieldTypes");
    const left = (): number => (needsAll ? unread.size : wanted.has("columns") ? blank.size : 0);
    const lacking = (): string => `${left()} of ${mirror.contents.things.size} records are not read yet`;
    while (left() > 0 && !mirror.problem) {
      await waitFor(this.#homebox.liveness.watch(mirror.details.start()), task, {
        activity: "Reading records from Homebox",
        left,
        refusal: () => `${lacking()}, so an answer could be wrong. The reading goes on: ask again shortly.`,
      });
      task.signal.throwIfAborted();
      const { problem, isClosed } = mirror.details;
      if (left() === 0 || !(problem || isClosed)) continue;
      if (errorKindOf(problem) === "refused") throw problem;
      throw new Failure(
        `${lacking()}, so an answer could be wrong. ${messageOf(problem ?? "The server is stopping.")}`,
      );
    }
    if (!mirror.problem) return { snapshot: this.snapshot, caveats: [] };
    this.#checkCacheMayAnswer(mirror.problem);
    if (left() > 0) throw mirror.problem;
    const caveat = `From the cache, ${ageOf(mirror.confirmedAt)} old. ${messageOf(mirror.problem)}`;
    return { snapshot: this.snapshot, caveats: [caveat] };
  }
}
