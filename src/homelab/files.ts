import { readFile, stat } from "node:fs/promises";
import { checkSize, MEGABYTE } from "../base/bytes.ts";
import { codeOf, Failure } from "../base/failure.ts";

const MAX_BYTES = 10 * MEGABYTE;

/** A file that a setting names. Errors never quote it, since it may hold secrets. */
export async function readSettingFile(path: string, setting: string): Promise<string> {
  const unreadable = (error: unknown): never => {
    throw new Failure(`${setting}: cannot read ${path} (${codeOf(error)}).`);
  };
  checkSize(`${setting}: ${path}`, (await stat(path).catch(unreadable)).size, MAX_BYTES);
  const bytes = await readFile(path).catch(unreadable);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${setting}: ${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function readSettingJson(path: string, setting: string): Promise<unknown> {
  const text = await readSettingFile(path, setting);
  if (!text.trim()) throw new Failure(`${setting}: ${path} is empty.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const line = position ? ` near line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Failure(
      `${setting}: ${path} is not valid JSON${line}. Look for a comment, a trailing comma or other text.`,
    );
  }
}
