// Windows refuses to replace or remove a file while another program, often a virus scanner, has it open.
import { renameSync, writeFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./failure.ts";

/** A refusal for lack of permission has the same codes, so the wait has to end. */
export const MAX_BUSY_MS = 5000;
const RETRY_MS = 25;

export function isBusy(error: unknown): boolean {
  return process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
}

export async function renameWhenFree(from: string, to: string): Promise<void> {
  const deadline = Date.now() + MAX_BUSY_MS;
  for (;;) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** Replaces a file whole with a shorter form of it. A busy one stays as it is until the next time. */
export function compactFile(path: string, text: string): void {
  const draft = `${path}.tmp`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  try {
    renameSync(draft, path);
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
}
