import { type ChildProcess, fork } from "node:child_process";
import type { Env } from "../base/env.ts";
import { codeOf, Failure } from "../base/failure.ts";
import { workerProgram } from "../base/package-files.ts";
import { clip } from "../base/text.ts";
import { explain } from "../mcp/errors.ts";
import { atMost } from "../mcp/running.ts";
import type { FromRunner, Job, Outcome, Request, ResultOf, Services, ToRunner } from "./messages.ts";

const MAX_HEAP_MEGABYTES = 512;
const MAX_REQUESTS = 1000;
const MAX_PRINTED_LINES = 200;
const TICK_MS = 50;
const HAS_PROCESS_GROUPS = process.platform !== "win32";
/** What Node exits with when it aborts on Windows, which has no signals. */
const ABORTED = 134;
/** Where Node's installer and Homebrew put it. An app opened from the Dock has neither on its PATH. */
const MACOS_NODE_FOLDERS = "/usr/local/bin:/opt/homebrew/bin";

/** The plug-in is broken, as opposed to refusing a call. */
export class PluginFault extends Failure {}

export interface RunnerOptions {
  folder: string;
  env: Env;
  onPrint(text: string): void;
  /** It is about to read this file, or has looked for it. */
  onRead?(path: string, stamp: string): void;
  /** It broke between jobs. */
  onIdleFault?(fault: string): void;
}

export interface JobOptions {
  /** Time in which the server works on a request does not count. */
  limitMs: number;
  services?: Services;
  signal?: AbortSignal;
}

interface RunningJob {
  jobOptions: JobOptions;
  requests: number;
  /** Requests that the server is still working on. */
  pending: Set<Promise<void>>;
  finish(outcome: Outcome): void;
}

/**
 * A process that runs one plug-in, one job at a time. A thread would not do: it shares the server's stdout,
 * cannot be stopped inside a system call, and can take the server with it when it runs out of memory.
 */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #child: ChildProcess;
  readonly #closed: Promise<void>;
  #active?: RunningJob;
  #printed = 0;
  #isAlive = true;

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#child = start(options);
    this.#closed = new Promise((resolve) => this.#child.once("close", () => resolve()));
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => this.#print(text));
    }
    this.#child
      .on("message", (json) => this.#receive(JSON.parse(json as string)))
      .on("error", (error) => this.#fail(whyNotStarted(error)))
      .on("exit", (code, signal) =>
        this.#fail(
          signal === "SIGABRT" || signal === "SIGTRAP" || code === ABORTED
            ? `It crashed, most likely for want of memory: the limit is ${MAX_HEAP_MEGABYTES} MB.`
            : `It ended its own process (${signal ?? `exit code ${code}`}).`,
        ),
      );
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  async run<J extends Job>(job: J, jobOptions: JobOptions): Promise<ResultOf<J>> {
    if (!this.#isAlive) throw new Failure("The plug-in was stopped.");
    const pending = new Set<Promise<void>>();
    const finished = new Promise<Outcome>((finish) => {
      this.#active = { jobOptions, requests: 0, pending, finish };
    });
    let usedMs = 0;
    const clock = setInterval(() => {
      if (pending.size === 0) usedMs += TICK_MS;
      if (usedMs >= jobOptions.limitMs)
        this.#fail(`It timed out after ${jobOptions.limitMs / 1000} s, and was stopped.`);
    }, TICK_MS);
    const cancel = (): void => this.#send({ kind: "cancel" });
    jobOptions.signal?.addEventListener("abort", cancel);
    this.#printed = 0;
    this.#send(job);
    const outcome = await finished;
    this.#active = undefined;
    clearInterval(clock);
    jobOptions.signal?.removeEventListener("abort", cancel);
    // A change that is under way belongs in the reply, whatever became of the plug-in.
    await Promise.all(pending);
    if ("fault" in outcome) throw new PluginFault(outcome.fault);
    if ("failure" in outcome) throw new Failure(outcome.failure.split("\n"));
    return outcome.value as ResultOf<J>;
  }

  /** Also ends the programs that the plug-in started. */
  async stop(): Promise<void> {
    this.#active?.finish({ failure: "The plug-in was stopped." });
    const { pid } = this.#child;
    if (this.#isAlive && pid) {
      try {
        process.kill(HAS_PROCESS_GROUPS ? -pid : pid, "SIGKILL");
      } catch {
        // It has already gone.
      }
    }
    this.#isAlive = false;
    await atMost(500, this.#closed);
  }

  #receive(message: FromRunner): void {
    if (message.kind === "done") this.#active?.finish(message.outcome);
    else if (message.kind === "reads") this.#options.onRead?.(message.path, message.stamp);
    else if (message.kind === "crash") this.#fail(message.fault);
    else if (this.#active && this.#isAlive) this.#serve(message, this.#active);
  }

  #serve({ id, service, args }: Request, active: RunningJob): void {
    if (++active.requests > MAX_REQUESTS) {
      this.#fail(`It used its context over ${MAX_REQUESTS} times in one call, and was stopped.`);
      return;
    }
    const services = active.jobOptions.services as Record<keyof Services, (...given: unknown[]) => Promise<unknown>>;
    const served = services[service](...args)
      .then(
        (value): Outcome => ({ value }),
        (error): Outcome => ({
          failure: active.jobOptions.signal?.aborted ? "The call was cancelled." : explain(error),
        }),
      )
      .then((outcome) => {
        active.pending.delete(served);
        this.#send({ kind: "answer", id, outcome });
      });
    active.pending.add(served);
  }

  #fail(fault: string): void {
    if (!this.#isAlive) return;
    if (this.#active) this.#active.finish({ fault });
    else this.#options.onIdleFault?.(fault);
    void this.stop();
  }

  #send(message: ToRunner): void {
    // If the process has gone, its exit says more than the failed write does.
    if (this.#isAlive) this.#child.send?.(message, () => {});
  }

  #print(text: string): void {
    if (this.#printed >= MAX_PRINTED_LINES) return;
    const lines = text.split("\n").filter((line) => line.trim());
    const shown = lines.slice(0, MAX_PRINTED_LINES - this.#printed);
    this.#printed += shown.length;
    if (shown.length > 0) this.#options.onPrint(shown.map((line) => clip(line, 2000)).join("\n"));
  }
}

function start({ folder, env }: RunnerOptions): ChildProcess {
  const { script, execArgv } = workerProgram(new URL("runner/plugin.worker.ts", import.meta.url));
  return fork(script, {
    cwd: folder,
    ...nodeProgram(env),
    execArgv: [...execArgv, "--experimental-vm-modules", "--no-warnings", `--max-old-space-size=${MAX_HEAP_MEGABYTES}`],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    detached: HAS_PROCESS_GROUPS,
  });
}

/** Claude Desktop runs a bundle inside its own program, which cannot be started as Node. */
function nodeProgram(env: Env): { execPath: string; env: Env } {
  if (!process.versions.electron) return { execPath: process.execPath, env };
  if (process.platform !== "darwin") return { execPath: "node", env };
  return { execPath: "node", env: { ...env, PATH: [env.PATH, MACOS_NODE_FOLDERS].filter(Boolean).join(":") } };
}

function whyNotStarted(error: unknown): string {
  return process.versions.electron && codeOf(error) === "ENOENT"
    ? "Plug-ins need Node.js, which was not found. Install it, then quit and reopen this app."
    : `Its process could not run (${codeOf(error)}).`;
}
