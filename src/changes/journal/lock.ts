import { mkdirSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lockSync } from "proper-lockfile";
import { codeOf, Failure } from "../../base/failure.ts";
import { nextTurn } from "../../base/waiting.ts";

/** A killed process's lock is taken over after this long. A live one renews its own every second. */
const STALE_MS = 5000;
const POLL_MS = 8;
const MAX_WAIT_MS = 50_000;

/** The turns of this process, so that it never polls for a lock that it holds itself. */
const queues = new Map<string, Promise<unknown>>();

/** One writer at a time for a collection, across processes. Long changes give it up between batches. */
export class WriteLock {
  /** Processes on one machine may have different data folders, and containers that share one have different machines. */
  readonly #paths: { data: string; machine: string };
  #loss: Error | undefined;

  constructor(dataDir: string, name: string) {
    this.#paths = {
      data: join(dataDir, "locks", name),
      machine: join(tmpdir(), `homebox-mcp-${process.getuid?.() ?? userInfo().username}-${name}`),
    };
  }

  /** Throws if the lock was taken over, as after this process was suspended. */
  check(): void {
    if (this.#loss) throw new Failure("Another homebox-mcp process took over the write lock while this one stalled.");
  }

  /** Long enough for a waiting process to get its turn. */
  letOthersIn(): Promise<void> {
    return sleep(2 * POLL_MS);
  }

  hold<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const key = this.#paths.data;
    const releases: (() => void)[] = [];
    const turn = (queues.get(key) ?? Promise.resolve()).then(async () => {
      releases.unshift(await this.#acquire(this.#paths.data, signal));
      releases.unshift(await this.#acquire(this.#paths.machine, signal).catch(blameTemporaryFolder));
      return work();
    });
    // The reply goes out first.
    const released = turn.then(nextTurn, nextTurn).then(() => {
      for (const release of this.#loss ? [] : releases) release();
    });
    queues.set(
      key,
      released.catch(() => {}),
    );
    return turn;
  }

  async #acquire(path: string, signal: AbortSignal): Promise<() => void> {
    const onCompromised = (error: Error): void => {
      this.#loss = error;
    };
    this.#loss = undefined;
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; ) {
      signal.throwIfAborted();
      try {
        return lockSync(path, { realpath: false, stale: STALE_MS, update: 1000, onCompromised });
      } catch (error) {
        if (codeOf(error) === "ENOENT") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        else if (codeOf(error) === "ELOCKED") await sleep(POLL_MS * Math.random());
        else throw error;
      }
    }
    throw new Failure("Another homebox-mcp process is still writing to this collection. Try again shortly.");
  }
}

function blameTemporaryFolder(error: unknown): never {
  const code = codeOf(error);
  if (typeof code !== "string") throw error;
  throw new Failure(
    `The write lock cannot be made in the temporary folder ${tmpdir()} (${code}). Set TMPDIR to a folder that can be written.`,
  );
}
