import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Text by its path in the project. */
export type Files = Record<string, string>;

export function binary(path: string): string {
  return join(ROOT, "node_modules", path);
}

export function read(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** Those of the files that the project lacks, or has with another text. */
export function changed(files: Files): Files {
  const differs = ([path, text]: [string, string]): boolean => !existsSync(join(ROOT, path)) || read(path) !== text;
  return Object.fromEntries(Object.entries(files).filter(differs));
}

export function write(files: Files, folder = ROOT): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function format(text: string, path: string): string {
  const command = [binary("@biomejs/biome/bin/biome"), "format", "--vcs-enabled=false", `--stdin-file-path=${path}`];
  return execFileSync(process.execPath, command, { cwd: ROOT, input: text, encoding: "utf8" });
}
