import { readFileSync } from "node:fs";
import { codeOf } from "../../base/failure.ts";

/** Every line starts with its break, so that what follows a torn line is not joined to it. */
export function lineOf(value: unknown): string {
  return `\n${JSON.stringify(value)}`;
}

/** The whole lines of a file that is only ever appended to, or those `containing` a text. A missing file has none. */
export function readLines<Line>(path: string, containing?: string): Line[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
  const lines = containing ? linesWith(containing, bytes) : bytes.toString().split("\n");
  return lines.flatMap((line) => {
    try {
      const value: unknown = JSON.parse(line);
      return typeof value === "object" && value !== null ? [value as Line] : [];
    } catch {
      // Torn by a crash or a full disk. A request is sent only after its line is whole.
      return [];
    }
  });
}

/** Searches the bytes, since decoding the whole file takes longer than all else. */
function linesWith(text: string, bytes: Buffer): string[] {
  const lines: string[] = [];
  let found = bytes.indexOf(text);
  while (found >= 0) {
    const nextBreak = bytes.indexOf("\n", found);
    const end = nextBreak < 0 ? bytes.length : nextBreak;
    lines.push(bytes.toString("utf8", bytes.lastIndexOf("\n", found) + 1, end));
    found = bytes.indexOf(text, end);
  }
  return lines;
}
