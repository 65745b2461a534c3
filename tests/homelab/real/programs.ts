import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

export const PATIENCE = { timeout: 90_000, interval: 200 };

/** Where a program is installed, if it is. Debian keeps NUT's in a folder of their own. */
export function installed(name: string) {
  const folders = ["/lib/nut", ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path)) ?? "";
}

export async function run(program: string, args: string[]) {
  return (await promisify(execFile)(program, args, { maxBuffer: 1e8 })).stdout;
}

/** Runs a service until the test ends, with no setting of this process but `PATH`. */
export function start(program: string, args: string[], env: Record<string, string> = {}) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...env } });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const stop = async () => void (child.kill() && (await exited));
  onTestFinished(stop);
  return { stop, output: () => output };
}
