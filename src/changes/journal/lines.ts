import { readFileSync } from "node:fs";
import { codeOf } from "../../base/failure.ts";

/** Every line starts with its break, so that what follows a torn line is not joined to it. */
export function lineOf(value: unknown): string {
  return `\n${JSON.stringify(value)}`;
}

/** The whole lines of a file that is only ever appended to, or those `containing` a text. A missing file has none. */
export function readLines<Line>(path: string, containing = ""): Line[] {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
  return text.split("\n").flatMap((line) => {
    if (line === "" || !line.includes(containing)) return [];
    try {
      const value: unknown = JSON.parse(line);
      return typeof value === "object" && value !== null ? [value as Line] : [];
    } catch {
      // Torn by a crash or a full disk. A request is sent only after its line is whole.
      return [];
    }
  });
}
