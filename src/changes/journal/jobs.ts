import { mkdirSync, readdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf } from "../../base/failure.ts";
import type { Plan, Step } from "../steps.ts";
import type { Journal } from "./journal.ts";

/** For this long after a call is interrupted, an identical call resumes it instead of starting again. */
export const REPEAT_MS = 10 * 60_000;

/** A change whose caller has not received the result. */
export interface Job {
  /** A digest of the tool's name and arguments. */
  call: string;
  change: string;
  plan: Plan;
  /** The reply that the caller missed, if the change finished. */
  reply?: string;
}

interface StoredJob extends Job {
  at: number;
  /** Absent once the call has ended. */
  runner?: { host: string; pid: number };
}

/** The files of the jobs that this process is running, in any workspace. */
const running = new Set<string>();

/** One file for each job, written before its first request so that it outlives a killed process too. */
export class Jobs {
  readonly folder: string;
  readonly #journal: Journal;

  constructor(folder: string, journal: Journal) {
    this.folder = folder;
    this.#journal = journal;
  }

  start(job: Job): void {
    running.add(this.#pathOf(job));
    this.#write({ ...job, at: Date.now(), runner: { host: hostname(), pid: process.pid } });
  }

  /** Leaves a job for a repeat of its call to take. */
  leave(job: Job): void {
    running.delete(this.#pathOf(job));
    this.#write({ ...job, at: Date.now() });
  }

  forget(job: Job): void {
    running.delete(this.#pathOf(job));
    rmSync(this.#pathOf(job), { force: true });
  }

  /** The job that this call repeats, if any. Of two callers at once, one gets it. */
  take(call: string): Job | undefined {
    for (const name of this.#names().filter((one) => one.startsWith(call))) {
      const path = join(this.folder, name);
      try {
        const { at, runner, ...job } = JSON.parse(readFileSync(path, "utf8")) as StoredJob;
        if (runner && isRunning(path, runner)) continue;
        unlinkSync(path);
        const hasLaterChange = this.#journal.list().some(({ id }) => id !== job.change && Number.parseInt(id, 36) > at);
        if (!hasLaterChange && Date.now() - at < REPEAT_MS) return job;
      } catch {
        // Another process took it first, or is writing it.
      }
    }
    return undefined;
  }

  #write(job: StoredJob): void {
    const plan: Plan = { ...job.plan, steps: job.plan.steps.map(withoutSecrets), premises: undefined };
    const reply = plan.steps.some(({ kind }) => kind === "request") ? undefined : job.reply;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#pathOf(job), JSON.stringify({ ...job, plan, reply }), { mode: 0o600 });
  }

  #names(): string[] {
    try {
      return readdirSync(this.folder);
    } catch {
      return [];
    }
  }

  #pathOf({ call, change }: Job): string {
    return join(this.folder, `${call}-${change}.json`);
  }
}

function isRunning(path: string, { host, pid }: NonNullable<StoredJob["runner"]>): boolean {
  if (host !== hostname()) return true;
  // In a container, a restarted server has the pid of the one that died.
  if (pid === process.pid) return running.has(path);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** A request may hold a password, so it is not kept, and a job never sends one again. */
function withoutSecrets(step: Step): Step {
  if (step.kind !== "request") return step;
  const { operation, method, reply } = step.request;
  return { kind: "request", label: step.label, request: { operation, method, reply, path: "" } };
}
