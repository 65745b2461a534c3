import { readdirSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

/** Repeats a check until it stops throwing. The limit is long, since only a failing test reaches it. */
export function eventually<Value>(check: () => Value | Promise<Value>) {
  return vi.waitFor(check, { timeout: 20_000, interval: 20 });
}

/** Sets this process's clock forward until the test ends. Timers and other processes are not affected. */
export function skipTime(ms: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

/** Backdates the write locks that a killed server left, so that the next one takes them over at once. */
export function ageLocks(dataDir: string) {
  const anHourAgo = new Date(Date.now() - 3_600_000);
  const locks = join(dataDir, "locks");
  for (const name of readdirSync(locks)) {
    const machineWide = readdirSync(tmpdir()).filter((file) => file.endsWith(`-${name}`));
    const paths = [join(locks, name), ...machineWide.map((file) => join(tmpdir(), file))];
    for (const path of paths) utimesSync(path, anHourAgo, anHourAgo);
  }
}
