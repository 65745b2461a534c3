import { parentPort, type TransferListItem, Worker, workerData } from "node:worker_threads";
import pLimit from "p-limit";
import { MEGABYTE } from "./bytes.ts";
import { codeOf, Failure, messageOf } from "./failure.ts";
import { workerProgram } from "./package-files.ts";

export interface Bounds {
  seconds: number;
  megabytes: number;
  signal?: AbortSignal;
}

type Outcome<Result> = { result: Result } | { problem: string; isExpected: boolean };

const MEMORY_CHECK_MS = 20;
const oneAtATime = pLimit(1);

/** Runs a decoder on a thread of its own, which is ended if a file makes it take too much time or memory. */
export function isolate<Job, Result>(source: URL, job: Job, bounds: Bounds): Promise<Result> {
  return oneAtATime(async () => {
    const { seconds, megabytes, signal } = bounds;
    signal?.throwIfAborted();
    const ceiling = process.memoryUsage.rss() + megabytes * MEGABYTE;
    const deadline = Date.now() + seconds * 1000;
    const { script, execArgv } = workerProgram(source);
    // Decoders print warnings, and stdout may carry the protocol.
    const worker = new Worker(script, { execArgv, workerData: job, stdout: true, stderr: true });
    worker.stdout.resume();
    worker.stderr.resume();
    let watch: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Result>((resolve, reject) => {
        const tooLarge = new Failure(`Reading it takes more than ${megabytes} MB of memory, which is the limit.`);
        // A thread's own limits do not count buffers, which are what a decompression bomb fills.
        watch = setInterval(() => {
          if (signal?.aborted) reject(signal.reason);
          else if (process.memoryUsage.rss() > ceiling) reject(tooLarge);
          else if (Date.now() > deadline)
            reject(new Failure(`Reading it takes more than ${seconds} seconds, which is the limit.`));
        }, MEMORY_CHECK_MS);
        worker.on("message", (outcome: Outcome<Result>) => {
          if ("result" in outcome) resolve(outcome.result);
          else reject(outcome.isExpected ? new Failure(outcome.problem) : new Error(outcome.problem));
        });
        worker.on("error", (error) => reject(codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? tooLarge : error));
        worker.on("exit", () => reject(new Failure("It cannot be read: the file is damaged.")));
      });
    } finally {
      clearInterval(watch);
      await worker.terminate();
    }
  });
}

/** The other end of `isolate`. `buffersOf` names the buffers of a result that are handed over instead of copied. */
export async function serveJob<Job, Result>(
  work: (job: Job) => Promise<Result>,
  buffersOf: (result: Result) => TransferListItem[] = () => [],
): Promise<void> {
  try {
    const result = await work(workerData);
    parentPort?.postMessage({ result }, buffersOf(result));
  } catch (error) {
    parentPort?.postMessage({ problem: messageOf(error), isExpected: error instanceof Failure });
  }
}
