import { basename } from "node:path";
import { Worker, type WorkerOptions } from "node:worker_threads";

/**
 * Starts a `*.worker.ts` file as a thread: `startWorker(new URL("./resize.worker.ts", import.meta.url))`.
 * The build makes each such file an entry of its own, beside the bundle, so its name must be unique.
 */
export function startWorker(source: URL, options?: WorkerOptions): Worker {
  if (!import.meta.url.endsWith(".ts")) {
    return new Worker(new URL(`${basename(source.pathname, ".ts")}.js`, import.meta.url), options);
  }
  // From source, a thread does not inherit its parent's TypeScript loader.
  const loader = `require("node:module").createRequire(${JSON.stringify(import.meta.url)})("tsx/esm/api")`;
  return new Worker(`${loader}.register(); import(${JSON.stringify(source.href)});`, { ...options, eval: true });
}
