import { atMost } from "../base/waiting.ts";

/** Even a read writes to Homebox's database for a moment, to record when its API key was last used. */
const READ_WRITES_FOR_MS = 25;
/** One stalled write must not hold up everything else. */
const MAX_TURN_MS = 1000;

export type RequestMode = "read" | "write" | "alone";

/**
 * Keeps our requests out of each other's way. On SQLite a PUT or an upload reads before it writes, and fails with a
 * bare 500 if any other request writes in between, so those go alone. Cutting a request off would stop Homebox midway,
 * so a caller who gives up only stops waiting.
 */
export class Traffic {
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #sharedTurns = new Set<Promise<unknown>>();
  #lastExclusiveTurn: Promise<unknown> = Promise.resolve();

  send<Result>(mode: RequestMode, signal: AbortSignal | undefined, request: () => Promise<Result>): Promise<Result> {
    const ready =
      mode === "alone" ? Promise.all([this.#lastExclusiveTurn, ...this.#sharedTurns]) : this.#lastExclusiveTurn;
    const result = ready.then(() => {
      signal?.throwIfAborted();
      return request();
    });
    const done = tracked(
      this.#inFlight,
      result.catch(() => {}),
    );
    const turn = ready.then(() => atMost(mode === "read" ? READ_WRITES_FOR_MS : MAX_TURN_MS, done));
    if (mode === "alone") this.#lastExclusiveTurn = turn;
    else void tracked(this.#sharedTurns, turn);
    return signal ? untilAborted(signal, result) : result;
  }

  /** Call before the process ends. */
  async drain(): Promise<void> {
    await atMost(3000, Promise.all(this.#inFlight));
  }
}

function tracked(set: Set<Promise<unknown>>, promise: Promise<unknown>): Promise<unknown> {
  set.add(promise);
  return promise.finally(() => set.delete(promise));
}

function untilAborted<Result>(signal: AbortSignal, promise: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
