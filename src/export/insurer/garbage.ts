import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const GROWTH_BYTES = 20e6;

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
let collectedAt = process.memoryUsage.rss();

/** Left to itself, V8 lets a few hundred megabytes of drawn pages and downloaded photos pile up. */
export function collectIfGrown(): void {
  const size = process.memoryUsage.rss();
  collectedAt = Math.min(collectedAt, size);
  if (size < collectedAt + GROWTH_BYTES) return;
  collect();
  collectedAt = process.memoryUsage.rss();
}
