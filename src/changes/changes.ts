import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { Failure, messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { digest } from "../base/store.ts";
import { background, type Task } from "../base/task.ts";
import type { Allowed, Homebox } from "../homebox/homebox.ts";
import type { Inventory } from "../inventory/inventory.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Batch, Services } from "./apply/batch.ts";
import { refusalOf, retriedBy } from "./apply/collisions.ts";
import { abandonedCreates } from "./apply/create.ts";
import { type OpenStep, recover, stopWatching } from "./apply/recovery.ts";
import { type Report, Run } from "./apply/run.ts";
import type { Call } from "./call.ts";
import type { Intent } from "./journal/intent.ts";
import { Jobs } from "./journal/jobs.ts";
import { Journal } from "./journal/journal.ts";
import { KeptFiles } from "./journal/kept-files.ts";
import { WriteLock } from "./journal/lock.ts";
import { prune, removeOlder } from "./journal/retention.ts";
import { TOKEN_MS, Tokens } from "./journal/tokens.ts";
import { type Undone, undoneSteps } from "./journal/undone.ts";
import { checkPreviewIsCurrent, previewed, previewLines, previewText } from "./preview.ts";
import { Recorder } from "./seen/recorder.ts";
import type { Outcome, Plan, Step } from "./steps.ts";

const SETTLE_EVERY_MS = 5000;
const CLEAN_UP_EVERY_MS = 10 * 60_000;

export interface ChangesOptions {
  folder: string;
  dataDir: string;
  allow: Allowed;
  maxBulkItems: number;
}

/** The one way to write to Homebox: plan, confirm, apply, journal. */
export class Changes {
  readonly journal: Journal;
  readonly jobs: Jobs;
  readonly recorder: Recorder;
  readonly maxBulkItems: number;
  readonly #services: Services;
  readonly #allow: Allowed;
  readonly #lock: WriteLock;
  readonly #tokens: Tokens<Plan>;
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #cleanedUpAt = 0;
  #settleTimer: NodeJS.Timeout | undefined;

  constructor(homebox: Homebox, inventory: Inventory, { folder, dataDir, allow, maxBulkItems }: ChangesOptions) {
    this.journal = new Journal(join(folder, "journal"));
    this.jobs = new Jobs(join(folder, "jobs"), this.journal);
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
    this.#lock = new WriteLock(dataDir, digest(homebox.identity.collection.id));
    this.recorder = new Recorder(inventory, this.journal, this.#lock);
  }

  /** The snapshot to plan a change against. Unlike a read, it fails if Homebox cannot confirm the cache. */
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
  async apply(plan: Plan, task: Task & { call?: Call }, precondition?: () => Promise<void>): Promise<Report> {
    if (!this.#allow.write)
      throw new Failure("Writing is off. It needs READONLY=N, and a sign-in that allows writing.");
    let undone = new Map<string, Undone>();
    let open: OpenStep[] = [];
    let checked: Promise<void> | undefined;
    const onLock = async (): Promise<void> => {
      open = await recover(this.#services);
      checked ??= precondition?.();
      await checked;
      if (plan.undoes) undone = undoneSteps(this.journal, plan.undoes);
    };
    const onBegin = (change: string): void => task.call?.began(change, plan);
    const onIntent = (step: Step, intent: Intent, batch: Batch): void => {
      const retried = retriedBy(step, intent, open, batch);
      for (const earlier of retried) stopWatching(earlier, this.journal);
      open = open.filter((other) => !retried.includes(other));
    };
    const outcomeWithoutSending = (step: Step, batch: Batch): Outcome | undefined =>
      step.undoes && undone.get(step.undoes)?.isWhole
        ? { status: "unchanged", label: step.label, summary: "already undone" }
        : refusalOf(step, open, batch);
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
      { onLock, onBegin, onIntent, outcomeWithoutSending },
    ).toEnd(task.call?.repeats?.change);
    this.#running.add(running);
    try {
      const report = await running;
      task.call?.reported(report);
      return report;
    } finally {
      this.#running.delete(running);
      for (const signal of [task.signal, this.#closing.signal]) signal.removeEventListener("abort", abort);
      this.#cleanUp();
      this.#settleSoon();
    }
  }

  /** The text of a preview, ending in its token. `lines` replace the list of steps, where the caller can say it better. */
  async preview(plan: Plan, snapshot: Snapshot, lines = previewLines(plan, snapshot)): Promise<string> {
    return previewText(plan, lines, await this.tokenFor(plan, snapshot));
  }

  /** A preview's token alone, for a view that shows the plan in its own way. */
  async tokenFor(plan: Plan, snapshot: Snapshot): Promise<string> {
    this.#cleanUp();
    return this.#tokens.seal(await previewed(plan, snapshot, this.#services, background));
  }

  /** Applies a previewed plan, once. `check` may refuse it, for a caller with fewer rights than the one who previewed. */
  async confirm(token: string, task: Task, check?: (plan: Plan) => void): Promise<Report> {
    const plan = await this.#tokens.read(token);
    check?.(plan);
    return this.apply(plan, task, () =>
      this.#tokens.spend(token, () => checkPreviewIsCurrent(plan, this.#services, task)),
    );
  }

  /**
   * Asks Homebox what became of the steps that a crash or an outage left without an outcome. That may take a repair,
   * so in read-only mode they stay "unknown".
   */
  async settle(task: Task = background): Promise<void> {
    const { things } = this.#services.inventory.mirror.contents;
    const hasWork = this.journal.pending().length > 0 || abandonedCreates(things.values()).length > 0;
    if (this.#allow.write && hasWork) await this.#lock.hold(task.signal, () => recover(this.#services));
  }

  /** Lets the steps under way finish, and starts no more. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#settleTimer);
    await Promise.allSettled(this.#running);
  }

  /** Homebox may apply a request after we stopped waiting, so steps with no outcome are checked again on a timer. */
  #settleSoon(): void {
    clearTimeout(this.#settleTimer);
    if (this.#closing.signal.aborted) return;
    this.#settleTimer = setTimeout(() => void this.#settleInBackground(), SETTLE_EVERY_MS).unref();
  }

  async #settleInBackground(): Promise<void> {
    const settling = this.settle({ ...background, signal: this.#closing.signal });
    this.#running.add(settling);
    try {
      await settling;
      if (this.journal.pending().length > 0) this.#settleSoon();
    } catch {
      this.#settleSoon();
    } finally {
      this.#running.delete(settling);
    }
  }

  #cleanUp(): void {
    if (Date.now() - this.#cleanedUpAt < CLEAN_UP_EVERY_MS) return;
    this.#cleanedUpAt = Date.now();
    const expired = [this.#tokens.folder, this.jobs.folder].map((folder) => removeOlder(folder, TOKEN_MS));
    Promise.all([prune(this.journal, this.#services.files.folder), ...expired]).catch((error: unknown) =>
      log(`Could not tidy the journal: ${messageOf(error)}`),
    );
  }
}
