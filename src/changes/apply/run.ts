import { codeOf, Failure, messageOf } from "../../base/failure.ts";
import type { Task } from "../../base/task.ts";
import { errorKindOf, shouldRepeat } from "../../homebox/errors.ts";
import type { Intent } from "../journal/intent.ts";
import type { Writer } from "../journal/journal.ts";
import type { WriteLock } from "../journal/lock.ts";
import { isPlaceholderId, isSuccess, type Outcome, type Plan, type Step, slotsSetBy } from "../steps.ts";
import { Batch, type Services } from "./batch.ts";
import { handlerFor } from "./handlers.ts";
import { isThrottled, isTimeout, mayStillApply } from "./recovery.ts";
import { earlierOutcomes, resumedNote } from "./resume.ts";

/** Homebox's database gains nothing from more than two; the third hides our own work and the network. */
const MAX_PARALLEL_WRITES = 3;
const MAX_GROUP_STEPS = 48;
const BATCH_MS = 1000;
const LATE_REQUEST_MS = 120_000;

export interface Report {
  /** The change's id. Undefined if no request was sent. */
  id: string | undefined;
  plan: Plan;
  /** By step. A step that was not reached has none. */
  outcomes: (Outcome | undefined)[];
  /** Why steps were not reached. */
  stoppedBy: string | undefined;
  /** By its caller, or because the server is closing. */
  wasCancelled: boolean;
  /** Says that it finished a change that was cut short, if it did. */
  resumed: string | undefined;
}

export interface Hooks {
  /** Runs each time the lock is taken. */
  onLock(): Promise<void>;
  /** Runs once the change has an id, before its first request. */
  onBegin(change: string): void;
  /** Runs before a step's first write, and may refuse it. */
  onIntent(step: Step, intent: Intent, batch: Batch): void;
  /** The outcome of a step that is not to be sent. */
  outcomeWithoutSending(step: Step, batch: Batch): Outcome | undefined;
}

/** Applies one plan. A cancellation or an outage stops it between steps, never within one. */
export class Run {
  readonly #plan: Plan;
  readonly #services: Services;
  readonly #lock: WriteLock;
  readonly #task: Task;
  readonly #hooks: Hooks;
  readonly #outcomes: (Outcome | undefined)[];
  readonly #realIds = new Map<string, string>();
  /** Outcomes that wait for the journal's file, which is made only once there is something to send. */
  readonly #unwritten: [number, Outcome][] = [];
  #writer: Writer | undefined;
  #resumes: string | undefined;
  #resumed: string | undefined;
  #next = 0;
  #finished = 0;
  #stoppedBy: string | undefined;

  constructor(plan: Plan, services: Services, lock: WriteLock, task: Task, hooks: Hooks) {
    this.#plan = plan;
    this.#services = services;
    this.#lock = lock;
    this.#task = task;
    this.#hooks = hooks;
    this.#outcomes = plan.steps.map(() => undefined);
  }

  /** `resumes` is the change that an earlier run of this plan left unfinished. */
  async toEnd(resumes?: string): Promise<Report> {
    this.#resumes = resumes;
    try {
      while (this.#hasMore()) {
        await this.#lock.hold(this.#task.signal, () => this.#batch());
        if (this.#hasMore()) await this.#lock.letOthersIn();
      }
      this.#writer?.append({ end: this.#stoppedBy ?? "" });
    } catch (error) {
      if (this.#finished === 0) throw explainDiskError(error);
      this.#stoppedBy ??= this.#task.signal.aborted ? "Cancelled." : messageOf(explainDiskError(error));
    } finally {
      this.#writer?.close();
    }
    return {
      id: this.#writer?.id,
      plan: this.#plan,
      outcomes: this.#outcomes,
      stoppedBy: this.#stoppedBy,
      wasCancelled: this.#task.signal.aborted,
      resumed: this.#resumed,
    };
  }

  #hasMore(): boolean {
    if (this.#task.signal.aborted && this.#finished < this.#plan.steps.length) this.#stoppedBy ??= "Cancelled.";
    return this.#stoppedBy === undefined && this.#next < this.#plan.steps.length;
  }

  async #batch(): Promise<void> {
    await this.#hooks.onLock();
    if (this.#resumes && !this.#writer) this.#resume(this.#resumes);
    const batch = new Batch(this.#services, this.#realIds, this.#plan);
    // Another change in the middle of a take or a merge could leave it half done.
    const isIndivisible = this.#plan.stopOnFailure && this.#plan.steps.length <= MAX_GROUP_STEPS;
    const deadline = isIndivisible ? Infinity : Date.now() + BATCH_MS;
    while (this.#hasMore() && Date.now() < deadline) {
      const end = this.#endOfParallelGroup(batch);
      const work = async (): Promise<void> => {
        while (this.#hasMore() && this.#next < end) await this.#advance(this.#next++, batch);
      };
      await Promise.all(Array.from({ length: Math.min(MAX_PARALLEL_WRITES, end - this.#next) }, work));
    }
    this.#writer?.pause();
  }

  /** Goes on in the same journal file, so that one undo takes back the whole job. */
  #resume(change: string): void {
    const { journal } = this.#services;
    const listed = journal.find(change);
    const entry = journal.read(listed);
    if (entry.problem) throw new Failure(`This repeats change ${change}, which was cut short. ${entry.problem}`);
    this.#writer = journal.resume(listed);
    for (const index of [...entry.unsettled.keys(), ...entry.watched.keys()]) this.#writer.leaveOpen(index);
    const earlier = earlierOutcomes(this.#plan, entry);
    this.#resumed = resumedNote(this.#plan, earlier);
    for (const [index, step] of this.#plan.steps.entries()) {
      const outcome = earlier[index];
      this.#outcomes[index] = outcome;
      if ("id" in step && isPlaceholderId(step.id) && outcome?.id) this.#realIds.set(step.id, outcome.id);
    }
  }

  /** Consecutive steps that cannot affect one another run in parallel. A container, or any other record, runs alone. */
  #endOfParallelGroup({ snapshot }: Batch): number {
    const { steps, stopOnFailure } = this.#plan;
    if (stopOnFailure) return this.#next + 1;
    const realId = (id: string): string => this.#services.journal.currentId(this.#realIds.get(id) ?? id);
    const limit = Math.min(steps.length, this.#next + MAX_GROUP_STEPS);
    const written = new Set<string>();
    const parents = new Set<string>();
    let end = this.#next;
    let destination: string | undefined;
    for (; end < limit; end++) {
      const step = steps[end] as Step;
      if (step.kind !== "create" && step.kind !== "edit" && step.kind !== "delete") break;
      const id = realId(step.id);
      const parent = realId(String(slotsSetBy(step)?.parentId ?? ""));
      const isUnknown = step.kind !== "create" && !snapshot.things.has(id);
      const isContainer = snapshot.children(id).length > 0;
      const dependsOnGroup = written.has(id) || parents.has(id) || written.has(parent);
      if (isUnknown || isContainer || dependsOnGroup) break;
      if (step.kind === "edit" && parent) {
        // Two moves to different parents could each pass the check for a cycle, and form one together.
        destination ??= parent;
        if (parent !== destination) break;
      }
      written.add(id);
      parents.add(parent);
    }
    return Math.max(end, this.#next + 1);
  }

  async #advance(index: number, batch: Batch): Promise<void> {
    const outcome = this.#outcomes[index] ?? (await this.#step(index, batch));
    this.#outcomes[index] = outcome;
    if (this.#plan.stopOnFailure && !isSuccess(outcome, this.#plan))
      this.#stoppedBy ??= "Going on could have lost data.";
    this.#task.progress(++this.#finished, this.#plan.steps.length, this.#plan.title);
  }

  async #step(index: number, batch: Batch, attempt = 1): Promise<Outcome> {
    const step = this.#plan.steps[index] as Step;
    let intent: Intent | undefined;
    const intend = (next: Intent): void => {
      this.#lock.check();
      if (!intent) this.#hooks.onIntent(step, next, batch);
      this.#journal().intend(index, { ...next, undoes: step.undoes, sentAt: Date.now() });
      intent = next;
    };
    const unsent = this.#hooks.outcomeWithoutSending(step, batch);
    let outcome = unsent;
    let isFinal = true;
    try {
      outcome ??= await handlerFor(step.kind).apply(step, batch, intend);
    } catch (error) {
      [outcome, isFinal] = await this.#afterFailure(index, intent, batch, explainDiskError(error));
      // Homebox has confirmed that nothing of it was applied. An entity's own writes have been repeated already.
      const isRepeatable =
        outcome.status === "failed" && !/^(edit|request)$/.test(step.kind) && !(intent && "madeId" in intent);
      if (isRepeatable && (await shouldRepeat(error, attempt))) return this.#step(index, batch, attempt + 1);
    }
    if (isFinal) this.#record(index, { ...outcome, undoes: unsent ? undefined : step.undoes });
    this.#stoppedBy ??= outcome.stopsRun;
    return outcome;
  }

  /** Also says whether the outcome is final. If not, the step stays open in the journal and is checked again later. */
  async #afterFailure(
    index: number,
    intent: Intent | undefined,
    batch: Batch,
    error: unknown,
  ): Promise<[Outcome, boolean]> {
    const step = this.#plan.steps[index] as Step;
    const errorKind = errorKindOf(error);
    const summary = messageOf(error);
    const isOutage = errorKind === "unreachable" || errorKind === "incompatible";
    if (errorKind === "refused" || isThrottled(error) || error instanceof DiskFailure || (isOutage && !intent))
      this.#stoppedBy ??= summary;
    if (!intent) return [{ status: "failed", label: step.label, summary }, true];
    try {
      const sent = isTimeout(error) ? { ...intent, mayLandUntil: Date.now() + LATE_REQUEST_MS } : intent;
      // Noted first, since a Homebox that did not answer may not answer the check either.
      if (sent !== intent) this.#journal().intend(index, { ...sent, undoes: step.undoes });
      const outcome = await handlerFor(intent.kind).settle(intent, batch, error);
      if (outcome.status === "applied") return [outcome, true];
      if (isTimeout(error)) this.#stoppedBy ??= summary;
      if (mayStillApply(sent, outcome)) {
        const advice =
          "Homebox did not answer in time and may still apply it. changes_list will tell within two minutes.";
        return [{ status: "unknown", label: intent.label, summary: advice }, false];
      }
      // Through a proxy, even a request whose connection broke may yet arrive.
      return [{ ...outcome, summary: `${outcome.summary} ${summary}` }, !isOutage || outcome.status !== "failed"];
    } catch {
      this.#stoppedBy ??= summary;
      const advice = "No answer came, so it may or may not be applied. changes_list will tell once Homebox is back.";
      return [{ status: "unknown", label: intent.label, summary: advice }, false];
    }
  }

  #journal(): Writer {
    const { title, steps, undoes, stopOnFailure } = this.#plan;
    if (!this.#writer) {
      this.#writer = this.#services.journal.begin({ title, steps: steps.length, undoes, stopOnFailure });
      this.#hooks.onBegin(this.#writer.id);
    }
    for (const [index, outcome] of this.#unwritten.splice(0)) this.#writer.settle(index, outcome);
    return this.#writer;
  }

  #record(index: number, outcome: Outcome): void {
    try {
      if (this.#writer) this.#writer.settle(index, outcome);
      else this.#unwritten.push([index, outcome]);
    } catch (error) {
      this.#stoppedBy ??= messageOf(explainDiskError(error));
    }
  }
}

class DiskFailure extends Failure {}

function explainDiskError(error: unknown): unknown {
  const code = codeOf(error);
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  return new DiskFailure(
    `The journal in the data folder cannot be written (${code}), and no change is made without it. Free some space, or check HOMEBOX_MCP_DATA_DIR.`,
  );
}
