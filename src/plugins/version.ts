import pLimit from "p-limit";
import { Failure } from "../base/failure.ts";
import { digest } from "../base/store.ts";
import type { Reply } from "../mcp/tool.ts";
import type { Loaded } from "./messages.ts";
import { Runner, type RunnerOptions, type Terms } from "./runner.ts";

const MAX_LOAD_MS = 5000;
const CALLS_AT_ONCE = 4;
const IDLE_MS = 60_000;

const fewAtOnce = pLimit(6);

/** A plug-in as it was when it loaded well. It holds a process only while it is in use, and for a minute after. */
export class Version {
  readonly about: Omit<Loaded, "sources">;
  /** The same for the same code. */
  readonly id: string;
  readonly #path: string;
  readonly #sources: Loaded["sources"];
  readonly #options: RunnerOptions;
  readonly #turns = pLimit(CALLS_AT_ONCE);
  readonly #idle = new Map<Runner, NodeJS.Timeout>();
  #isRetired = false;

  private constructor(path: string, { sources, ...about }: Loaded, options: RunnerOptions) {
    this.about = about;
    this.id = digest(...Object.values(sources).sort());
    this.#path = path;
    this.#sources = sources;
    this.#options = options;
  }

  /** Runs the file as it is now, to learn what it exports. `signal` gives up on that. */
  static load(path: string, options: RunnerOptions, signal: AbortSignal): Promise<Version> {
    return fewAtOnce(async () => {
      signal.throwIfAborted();
      const runner = new Runner(options);
      signal.addEventListener("abort", () => runner.stop());
      try {
        return new Version(path, await runner.run({ kind: "load", path, sources: {} }, { limitMs: MAX_LOAD_MS }), {
          ...options,
          onRead: undefined,
        });
      } finally {
        await runner.stop();
      }
    });
  }

  /** Calls that overlap get a process each, so that stopping one leaves the others alone. `closing` stops it. */
  call(args: Record<string, unknown>, terms: Terms, closing: AbortSignal): Promise<Reply> {
    return this.#turns(async () => {
      if (closing.aborted) throw new Failure("The server is stopping.");
      terms.signal?.throwIfAborted();
      const warm = this.#takeIdle();
      const runner = warm ?? new Runner(this.#options);
      const stop = (): Promise<void> => runner.stop();
      closing.addEventListener("abort", stop);
      try {
        if (!warm) await this.#prepare(runner);
        terms.signal?.throwIfAborted();
        return await runner.run({ kind: "call", args }, terms);
      } finally {
        closing.removeEventListener("abort", stop);
        this.#putBack(runner);
      }
    });
  }

  /** Calls under way still finish. */
  async retire(): Promise<void> {
    this.#isRetired = true;
    await Promise.all([...this.#idle.keys()].map((runner) => this.#drop(runner)));
  }

  async #prepare(runner: Runner): Promise<void> {
    try {
      await runner.run({ kind: "load", path: this.#path, sources: this.#sources }, { limitMs: MAX_LOAD_MS });
    } catch (error) {
      await runner.stop();
      throw error;
    }
  }

  #takeIdle(): Runner | undefined {
    const runner = [...this.#idle.keys()].findLast(({ isAlive }) => isAlive);
    if (runner) this.#forget(runner);
    return runner;
  }

  #putBack(runner: Runner): void {
    if (this.#isRetired) void runner.stop();
    else if (runner.isAlive) this.#idle.set(runner, setTimeout(() => this.#drop(runner), IDLE_MS).unref());
  }

  #drop(runner: Runner): Promise<void> {
    this.#forget(runner);
    return runner.stop();
  }

  #forget(runner: Runner): void {
    clearTimeout(this.#idle.get(runner));
    this.#idle.delete(runner);
  }
}
