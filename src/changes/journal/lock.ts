import { mkdirSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lockSync } from "proper-lockfile";
import { isBusy, MAX_BUSY_MS } from "../../base/busy-files.ts";
import { codeOf, Failure } from "../../base/failure.ts";
import { nextTurn } from "../../base/waiting.ts";

/** A killed process's lock is taken over after this long. A live one renews its own every second. */
const STALE_MS = 5000;
const POLL_MS = 8;
const MAX_WAIT_MS = 50_000;

/** Callers in this process queue here, so that it never polls for a lock that it holds itself. */
const queues = new Map<string, Promise<unknown>>();

/** One writer at a time for a collection, across processes. Long changes give it up between batches. */
export class WriteLock {
  /** Two locks: processes on one machine may use different data folders, and containers may share only that folder. */
  readonly #paths: { data: string; machine: string };
  #lostError: Error | undefined;

  constructor(dataDir: string, name: string) {
    this.#paths = {
      data: join(dataDir, "locks", name),
      machine: join(tmpdir(), `homebox-mcp-${process.getuid?.() ?? userInfo().username}-${name}`),
    };
  }

  /** Throws if the lock was taken over, as after this process was suspended. */
  check(): void {
    if (this.#lostError)
      throw new Failure("Another homebox-mcp process took over the write lock while this one stalled.");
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
      releases.unshift(await this.#acquire(this.#paths.machine, signal).catch(explainTempFolderError));
      return work();
    });
    // Releasing is synchronous file work, so it waits until the reply has been sent.
    const released = turn.then(nextTurn, nextTurn).then(() => {
      for (const release of this.#lostError ? [] : releases) release();
    });
    queues.set(
      key,
      released.catch(() => {}),
    );
    return turn;
  }

  async #acquire(path: string, signal: AbortSignal): Promise<() => void> {
    const onCompromised = (error: Error): void => {
      this.#lostError = error;
    };
    this.#lostError = undefined;
    const deadline = Date.now() + MAX_WAIT_MS;
    let busyUntil: number | undefined;
    while (Date.now() < deadline) {
      signal.throwIfAborted();
      try {
        return lockSync(path, { realpath: false, stale: STALE_MS, update: 1000, onCompromised });
      } catch (error) {
        // On Windows a lock that is being removed cannot be made again for a moment.
        busyUntil = isBusy(error) ? (busyUntil ?? Date.now() + MAX_BUSY_MS) : undefined;
        const isTaken = codeOf(error) === "ELOCKED" || Date.now() < (busyUntil ?? 0);
        if (codeOf(error) === "ENOENT") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        else if (isTaken) await sleep(POLL_MS * Math.random());
        else throw error;
      }
    }
    throw new Failure("Another homebox-mcp process is still writing to this collection. Try again shortly.");
  }
}

function explainTempFolderError(error: unknown): never {
  const code = codeOf(error);
  if (typeof code !== "string") throw error;
  const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
  throw new Failure(
    `The write lock cannot be made in the temporary folder ${tmpdir()} (${code}). Set ${variable} to a folder that can be written.`,
  );
}
