import { on } from "node:events";
import { parentPort, type TransferListItem, Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { MEGABYTE } from "./bytes.ts";
import { codeOf, Failure, messageOf } from "./failure.ts";
import { workerProgram } from "./package-files.ts";

export interface Bounds {
  seconds: number;
  megabytes: number;
  signal?: AbortSignal;
  /** Keeps the thread for a moment, for jobs that come in runs and take less time than starting one. */
  linger?: boolean;
}

interface Thread {
  source: string;
  worker: Worker;
  /** The memory of the process before the thread began. */
  rssBefore: number;
}

type Outcome<Result> = { result: Result } | { problem: string; isExpected: boolean };

const MEMORY_CHECK_MS = 20;
const LINGER_MS = 2000;
/** A thread does not give memory back, so one that has grown by more is ended. */
const MAX_LINGERING_BYTES = 150 * MEGABYTE;
const oneAtATime = pLimit(1);
let lingering: { thread: Thread; ending: NodeJS.Timeout } | undefined;

/** Runs a decoder on a thread of its own, which is ended if a file makes it take too much time or memory. */
export function isolate<Job, Result>(source: URL, job: Job, bounds: Bounds): Promise<Result> {
  return oneAtATime(async () => {
    bounds.signal?.throwIfAborted();
    const thread = await threadFor(source);
    try {
      const result = await runOn<Job, Result>(thread.worker, job, bounds);
      if (bounds.linger && process.memoryUsage.rss() < thread.rssBefore + MAX_LINGERING_BYTES) {
        lingering = { thread, ending: setTimeout(() => takeLingering()?.worker.terminate(), LINGER_MS) };
      }
      return result;
    } finally {
      if (!lingering) await thread.worker.terminate();
    }
  });
}

/** The other end of `isolate`. `buffersOf` names the buffers of a result that are handed over instead of copied. */
export async function serveJob<Job, Result>(
  work: (job: Job) => Promise<Result>,
  buffersOf: (result: Result) => TransferListItem[] = () => [],
): Promise<void> {
  if (!parentPort) return;
  for await (const [job] of on(parentPort, "message")) {
    try {
      const result = await work(job);
      parentPort.postMessage({ result }, buffersOf(result));
    } catch (error) {
      parentPort.postMessage({ problem: messageOf(error), isExpected: error instanceof Failure });
    }
  }
}

function takeLingering(): Thread | undefined {
  const thread = lingering?.thread;
  clearTimeout(lingering?.ending);
  lingering = undefined;
  return thread;
}

async function threadFor(source: URL): Promise<Thread> {
  const last = takeLingering();
  if (last?.source === source.href) return last;
  await last?.worker.terminate();
  const rssBefore = process.memoryUsage.rss();
  const { script, execArgv } = workerProgram(source);
  // Decoders print warnings, and stdout may carry the protocol.
  const worker = new Worker(script, { execArgv, stdout: true, stderr: true });
  worker.stdout.resume();
  worker.stderr.resume();
  // Between jobs there is nobody to tell, and the next job starts a new thread.
  worker.on("error", () => lingering?.thread.worker === worker && takeLingering());
  return { source: source.href, worker, rssBefore };
}

function runOn<Job, Result>(worker: Worker, job: Job, { seconds, megabytes, signal }: Bounds): Promise<Result> {
  const ceiling = process.memoryUsage.rss() + megabytes * MEGABYTE;
  const deadline = Date.now() + seconds * 1000;
  const tooLarge = new Failure(`Reading it takes more than ${megabytes} MB of memory, which is the limit.`);
  const tooSlow = new Failure(`Reading it takes more than ${seconds} seconds, which is the limit.`);
  let stopWatching = (): void => {};
  return new Promise<Result>((resolve, reject) => {
    // A thread's own limits do not count buffers, which are what a decompression bomb fills.
    const watch = setInterval(() => {
      if (signal?.aborted) reject(signal.reason);
      else if (process.memoryUsage.rss() > ceiling) reject(tooLarge);
      else if (Date.now() > deadline) reject(tooSlow);
    }, MEMORY_CHECK_MS);
    const onMessage = (outcome: Outcome<Result>): void => {
      if ("result" in outcome) resolve(outcome.result);
      else reject(outcome.isExpected ? new Failure(outcome.problem) : new Error(outcome.problem));
    };
    const onError = (error: Error): void => reject(codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? tooLarge : error);
    const onExit = (): void => reject(new Failure("It cannot be read: the file is damaged."));
    stopWatching = () => {
      clearInterval(watch);
      worker.off("message", onMessage).off("error", onError).off("exit", onExit);
    };
    worker.on("message", onMessage).on("error", onError).on("exit", onExit);
    worker.postMessage(job);
  }).finally(() => stopWatching());
}
