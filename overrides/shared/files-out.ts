import { localDay } from "../../src/base/dates.ts";
import { dataDirOf } from "../../src/base/folders.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { deliver, type Output } from "../../src/mcp/outputs.ts";
import type { Context } from "../context.ts";

/** What leaves room for the date in a file's name. */
const MAX_SUBJECT_CHARACTERS = 38;

/** Whoever is at this machine has to find the file. Over HTTP it is fetched by a link, and kept apart from other people's. */
export async function outputFolder(context: Context): Promise<string> {
  return context.links.remote ? (await context.workspace()).folder : dataDirOf(context.env);
}

/** Saves a file, and says where to get it. */
export async function saveFile(output: Output, context: Context): Promise<string> {
  return deliver(output, await outputFolder(context), context.links);
}

/** `packing-list-garage-2026-05-01.pdf` */
export function datedName(subject: string, extension: string): string {
  const words = subject.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const stem = [...words.join("-")].slice(0, MAX_SUBJECT_CHARACTERS).join("").replace(/-$/, "");
  return `${stem}-${localDay()}.${extension}`;
}

/** A few words for a selection: its one thing, or else the values in its filter. */
export function subjectOf(things: readonly Thing[], where = ""): string {
  if (things.length === 1) return things[0]?.name ?? "";
  return where.replace(/(?<![\w-])(in|is|id|tag|name|parent|room|place):/gi, "").replace(/(^|\s)-/g, " not ");
}
