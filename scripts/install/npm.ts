import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a program to its end, and gives its output. A failure carries what it wrote to stderr. */
export async function run(program: string, args: string[], cwd: string): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd })).stdout;
}

export function npm(args: string[], cwd: string): Promise<string> {
  return run("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], cwd);
}
