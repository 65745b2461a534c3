import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import type { Report } from "./apply/run.ts";
import type { Job, Jobs } from "./journal/jobs.ts";
import type { Plan } from "./steps.ts";

/** The calls under way in this process, each with a promise that resolves when it ends. */
const activeCalls = new Map<Call, Promise<void>>();

/** One call of a write tool. If it is cut short, it leaves its change for an identical call to finish. */
export class Call {
  /** The job of the earlier call that this one repeats. */
  repeats: Job | undefined;
  readonly #jobs: Jobs;
  readonly #digest: string;
  readonly #signal: AbortSignal;
  #job: Job | undefined;
  #report: Report | undefined;
  #onEnded = (): void => {};

  private constructor(jobs: Jobs, digest: string, signal: AbortSignal) {
    this.#jobs = jobs;
    this.#digest = digest;
    this.#signal = signal;
  }

  /** `digest` is the same for identical calls. Whoever opens a call must `end` it. */
  static async open(jobs: Jobs, digest: string, signal: AbortSignal): Promise<Call> {
    // A cancelled call still finishes the steps under way, and its repeat can arrive before that.
    for (const [other, ended] of [...activeCalls]) {
      if (other.#digest === digest && other.#jobs.folder === jobs.folder && other.#signal.aborted) await ended;
    }
    const call = new Call(jobs, digest, signal);
    activeCalls.set(call, new Promise((resolve) => (call.#onEnded = resolve)));
    call.repeats = jobs.take(digest);
    if (call.repeats) call.began(call.repeats.change, call.repeats.plan);
    return call;
  }

  /** Call before a change sends its first request. If a call makes several changes, only the last can be resumed. */
  began(change: string, plan: Plan): void {
    // An upload link writes long after the call that made it has ended, and there is then nothing to resume.
    if (!activeCalls.has(this)) return;
    const earlier = this.#job;
    const job = { call: this.#digest, change, plan };
    this.#job = job;
    this.#report = undefined;
    logOnFailure(() => {
      if (earlier) this.#jobs.forget(earlier);
      this.#jobs.start(job);
    });
  }

  reported(report: Report): void {
    if (report.id === this.#job?.change) this.#report = report;
  }

  /** `reply` is given if the call succeeded. */
  end(reply?: string): void {
    activeCalls.delete(this);
    this.#onEnded();
    const job = this.#job;
    if (!job) return;
    logOnFailure(() => (this.#wasInterrupted(reply) ? this.#jobs.leave({ ...job, reply }) : this.#jobs.forget(job)));
  }

  #wasInterrupted(reply: string | undefined): boolean {
    if (!this.#report) return this.#signal.aborted || reply === undefined;
    const { outcomes, plan, wasCancelled } = this.#report;
    const statuses = outcomes.map((outcome) => outcome?.status ?? "not attempted");
    if (!statuses.some((status) => /applied|partial|unknown/.test(status))) return false;
    if (this.#signal.aborted || wasCancelled) return true;
    // Homebox cannot be asked whether a raw request took effect, so its caller must be free to send it again.
    if (plan.steps.some(({ kind }) => kind === "request")) return false;
    const isUnfinished = statuses.includes("failed") || statuses.includes("not attempted");
    return statuses.includes("unknown") || (this.repeats !== undefined && isUnfinished);
  }
}

/** The journal has the change itself, so a job that cannot be stored is no reason to fail the call. */
function logOnFailure(store: () => void): void {
  try {
    store();
  } catch (error) {
    log(`Could not store a job for a repeated call to finish: ${messageOf(error)}`);
  }
}
