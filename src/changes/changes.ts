import { setMaxListeners } from "node:events";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { Failure, messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { digest } from "../base/store.ts";
import { background, type Task } from "../base/task.ts";
import type { Allowed, Homebox } from "../homebox/homebox.ts";
import type { Inventory } from "../inventory/inventory.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Batch, Services } from "./apply/batch.ts";
import { type Recovered, recover } from "./apply/recovery.ts";
import { type Report, Run } from "./apply/run.ts";
import { Journal } from "./journal/journal.ts";
import { KeptFiles } from "./journal/kept-files.ts";
import { WriteLock } from "./journal/lock.ts";
import { prune, removeOlder } from "./journal/retention.ts";
import { TOKEN_MS, Tokens } from "./journal/tokens.ts";
import { checkNotLapsed, previewed, previewLines, previewText } from "./preview.ts";
import type { Outcome, Plan, Step } from "./steps.ts";

const SETTLE_EVERY_MS = 5000;
const TIDY_EVERY_MS = 10 * 60_000;

export interface ChangesOptions {
  folder: string;
  dataDir: string;
  allow: Allowed;
  maxBulkItems: number;
}

/** The one way to write to Homebox: plan, confirm, apply, journal. */
export class Changes {
  readonly journal: Journal;
  readonly maxBulkItems: number;
  readonly #services: Services;
  readonly #allow: Allowed;
  readonly #lock: WriteLock;
  readonly #tokens: Tokens<Plan>;
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  /** Things that turned out to be made after their caller was told "unknown". */
  #lateCreates: Recovered[] = [];
  #tidiedAt = 0;
  #settler: NodeJS.Timeout | undefined;

  constructor(homebox: Homebox, inventory: Inventory, { folder, dataDir, allow, maxBulkItems }: ChangesOptions) {
    this.journal = new Journal(join(folder, "journal"));
    this.maxBulkItems = maxBulkItems;
    this.#services = {
      homebox,
      inventory,
      journal: this.journal,
      files: new KeptFiles(join(folder, "journal", "files")),
    };
    this.#allow = allow;
    setMaxListeners(0, this.#closing.signal);
    this.#tokens = new Tokens(join(folder, "previews"));
    // Processes on one machine may have different data folders, and containers that share one have different machines.
    const name = digest(homebox.identity.collection.id);
    this.#lock = new WriteLock([
      join(dataDir, "locks", name),
      join(tmpdir(), `homebox-mcp-${process.getuid?.() ?? userInfo().username}-${name}`),
    ]);
  }

  /** What to plan against. Unlike a read, it never comes from the cache alone. */
  async snapshot(task: Task): Promise<Snapshot> {
    const { inventory } = this.#services;
    await inventory.mirror.current({ exact: true });
    if (inventory.mirror.problem) throw inventory.mirror.problem;
    return inventory.read(task);
  }

  /** Stores the bytes of a file to attach, and gives the name that a step knows it by. */
  keepFile(bytes: Uint8Array): Promise<string> {
    return this.#services.files.keep(bytes);
  }

  /** `precondition` may refuse the plan. It runs once, under the write lock, so no change of ours comes in between. */
  async apply(plan: Plan, task: Task, precondition?: () => Promise<void>): Promise<Report> {
    if (!this.#allow.write)
      throw new Failure("Writing is off. It needs READONLY=N, and a sign-in that allows writing.");
    let undone = new Set<string>();
    let checked: Promise<void> | undefined;
    const onLock = async (): Promise<void> => {
      await this.#recover();
      checked ??= precondition?.();
      await checked;
      if (plan.undoes) undone = this.journal.undoneSteps(plan.undoes);
    };
    const alreadyDone = (step: Step, batch: Batch): Outcome | undefined =>
      step.undoes && undone.has(step.undoes)
        ? { status: "unchanged", label: step.label, summary: "already undone" }
        : this.#madeLate(step, batch);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    for (const signal of [task.signal, this.#closing.signal]) signal.addEventListener("abort", abort);
    if (task.signal.aborted || this.#closing.signal.aborted) abort();
    const progress: Task["progress"] = (...step) => task.progress(...step);
    const running = new Run(
      plan,
      this.#services,
      this.#lock,
      { signal: stop.signal, progress },
      { onLock, alreadyDone },
    ).toEnd();
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
      for (const signal of [task.signal, this.#closing.signal]) signal.removeEventListener("abort", abort);
      this.#tidy();
      this.#settleSoon();
    }
  }

  /** The text of a preview, ending in its token. `lines` replace the list of steps, where the caller can say it better. */
  async preview(plan: Plan, snapshot: Snapshot, lines = previewLines(plan, snapshot)): Promise<string> {
    this.#tidy();
    const token = await this.#tokens.seal(await previewed(plan, snapshot, this.#services, background));
    return previewText(plan, lines, token);
  }

  /** Applies a previewed plan, once. `check` may refuse it, for a caller with fewer rights than the one who previewed. */
  async confirm(token: string, task: Task, check?: (plan: Plan) => void): Promise<Report> {
    const plan = await this.#tokens.read(token);
    check?.(plan);
    return this.apply(plan, task, () => this.#tokens.spend(token, () => checkNotLapsed(plan, this.#services, task)));
  }

  /** Settles what a crash or an outage left open, so that the history is exact. Without writing, it stays "unknown". */
  async settle(task: Task = background): Promise<void> {
    if (this.#allow.write && this.journal.pending().length > 0)
      await this.#lock.hold(task.signal, () => this.#recover());
  }

  /** Lets the steps under way finish, and starts no more. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#settler);
    await Promise.allSettled(this.#running);
  }

  async #recover(): Promise<void> {
    const made = (await recover(this.#services)).filter(
      ({ intent, outcome }) => intent.kind === "create" && outcome.status === "applied",
    );
    if (made.length > 0) this.#lateCreates = made;
  }

  /** A caller who never heard back tends to ask again. The same name in the same place is then the same thing. */
  #madeLate(step: Step, batch: Batch): Outcome | undefined {
    if (step.kind !== "create" || step.undoes) return undefined;
    const late = this.#lateCreates.find(({ change, outcome }) => {
      const thing = batch.mirror.contents.things.get(outcome.id ?? "");
      const isRecent = Date.now() - Number.parseInt(change, 36) < TOKEN_MS;
      return (
        isRecent &&
        thing?.name === step.slots.name &&
        thing?.parentId === (step.slots.parentId ?? "") &&
        thing.serialNumber === (step.slots.serialNumber ?? "")
      );
    });
    if (!late?.outcome.id) return undefined;
    this.#lateCreates = this.#lateCreates.filter((other) => other !== late);
    batch.made(step.id, late.outcome.id);
    return {
      status: "unchanged",
      label: late.outcome.label,
      id: late.outcome.id,
      summary: `already added by change ${late.change}, whose reply was lost`,
    };
  }

  /** A box may be standing tipped out, so an open step does not wait for the next call. */
  #settleSoon(): void {
    clearTimeout(this.#settler);
    const attempt = (): void => {
      const settling = this.settle({ ...background, signal: this.#closing.signal });
      this.#running.add(settling);
      settling
        .then(
          () => this.journal.pending().length > 0,
          () => true,
        )
        .then((isOpen) => this.#running.delete(settling) && isOpen && this.#settleSoon());
    };
    if (!this.#closing.signal.aborted) this.#settler = setTimeout(attempt, SETTLE_EVERY_MS).unref();
  }

  #tidy(): void {
    if (Date.now() - this.#tidiedAt < TIDY_EVERY_MS) return;
    this.#tidiedAt = Date.now();
    Promise.all([prune(this.journal, this.#services.files.folder), removeOlder(this.#tokens.folder, TOKEN_MS)]).catch(
      (error: unknown) => log(`Could not tidy the journal: ${messageOf(error)}`),
    );
  }
}
