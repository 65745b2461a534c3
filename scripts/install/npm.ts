import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a program to its end, and gives its output. A failure carries what it wrote to stderr. */
export async function run(program: string, args: string[], cwd: string): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd })).stdout;
}

export function npm(args: string[], cwd: string): Promise<string> {
  const words = [...args, "--no-audit", "--no-fund", "--prefer-offline"];
  if (process.platform !== "win32") return run("npm", words, cwd);
  // There `npm` is a batch file, which only a shell can start.
  return run(process.execPath, [join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js"), ...words], cwd);
}
