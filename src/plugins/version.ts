import pLimit from "p-limit";
import { Failure } from "../base/failure.ts";
import { digest } from "../base/store.ts";
import type { Reply } from "../mcp/tool.ts";
import type { LoadResult } from "./messages.ts";
import { type JobOptions, Runner, type RunnerOptions } from "./runner.ts";

const MAX_LOAD_MS = 5000;
const MAX_CONCURRENT_CALLS = 4;
const IDLE_MS = 60_000;

const loadQueue = pLimit(6);

/** The code of a plug-in at one successful load. It holds a process only while it is in use, and for a minute after. */
export class PluginVersion {
  readonly metadata: Omit<LoadResult, "sources">;
  /** The same for the same code. */
  readonly id: string;
  readonly #path: string;
  readonly #sources: LoadResult["sources"];
  readonly #options: RunnerOptions;
  readonly #callQueue = pLimit(MAX_CONCURRENT_CALLS);
  readonly #idle = new Map<Runner, NodeJS.Timeout>();
  #isRetired = false;

  private constructor(path: string, { sources, ...metadata }: LoadResult, options: RunnerOptions) {
    this.metadata = metadata;
    this.id = digest(...Object.values(sources).sort());
    this.#path = path;
    this.#sources = sources;
    this.#options = options;
  }

  /** Runs the file as it is now, to learn what it exports. `signal` gives up on that. */
  static load(path: string, options: RunnerOptions, signal: AbortSignal): Promise<PluginVersion> {
    return loadQueue(async () => {
      signal.throwIfAborted();
      const runner = new Runner(options);
      signal.addEventListener("abort", () => runner.stop());
      try {
        const loaded = await runner.run({ kind: "load", path, sources: {} }, { limitMs: MAX_LOAD_MS });
        return new PluginVersion(path, loaded, { ...options, onRead: undefined });
      } finally {
        await runner.stop();
      }
    });
  }

  /** Calls that overlap get a process each, so that stopping one leaves the others alone. `closing` stops it. */
  call(args: Record<string, unknown>, jobOptions: JobOptions, closing: AbortSignal): Promise<Reply> {
    return this.#callQueue(async () => {
      if (closing.aborted) throw new Failure("The server is stopping.");
      jobOptions.signal?.throwIfAborted();
      const warm = this.#takeIdle();
      const runner = warm ?? new Runner(this.#options);
      const stop = (): Promise<void> => runner.stop();
      closing.addEventListener("abort", stop);
      try {
        if (!warm) await this.#prepare(runner);
        jobOptions.signal?.throwIfAborted();
        return await runner.run({ kind: "call", args }, jobOptions);
      } finally {
        closing.removeEventListener("abort", stop);
        this.#release(runner);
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

  #release(runner: Runner): void {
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
