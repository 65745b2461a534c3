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
  const loader = new URL("../../node_modules/tsx/dist/esm/api/index.mjs", import.meta.url);
  const [api, file] = [loader, source].map(({ href }) => JSON.stringify(href));
  return new Worker(`import(${api}).then(({ register }) => (register(), import(${file})));`, {
    ...options,
    eval: true,
  });
}
