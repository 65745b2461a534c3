import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { Failure } from "../base/failure.ts";
import { isolate } from "../base/isolate.ts";
import { checkSize } from "../media/limits.ts";
import { findHeader, type Mapping } from "./columns.ts";
import { openings, readDelimited } from "./delimited.ts";
import type { Table } from "./table.ts";

export interface ReadOptions {
  mapping?: Mapping;
  encoding?: string;
}

/** XLSX and ODS are zip archives, and XLS is a compound file. */
const WORKBOOK_START = /^(504b03|d0cf11e0)/;
/** What Excel's plain "CSV" is in western countries. */
const WESTERN = "windows-1252";

/** Reads text, or a file of any name: its bytes tell a workbook from text. `notes` say how, for the preview. */
export async function readTables(
  content: string | Buffer,
  options: ReadOptions,
  signal?: AbortSignal,
): Promise<{ tables: Table[]; notes: string[] }> {
  checkSize("The file", Buffer.byteLength(content));
  if (typeof content === "string") return { tables: [tableOf(content.replace(/^\ufeff/, ""), options)], notes: [] };
  if (WORKBOOK_START.test(content.toString("hex", 0, 4))) {
    const worker = new URL("./workbook.worker.ts", import.meta.url);
    const bounds = { seconds: 20, megabytes: 300, signal };
    return { tables: await isolate<Uint8Array, Table[]>(worker, content, bounds), notes: [] };
  }

  const encoding = normalizeEncoding(options.encoding ?? (isUtf8(content) ? "utf-8" : WESTERN));
  if (!encoding) throw new Failure('encoding takes a name such as "windows-1251" or "shift_jis".');
  const text = legacyHookDecode(content, encoding);
  const isAssumed = encoding === WESTERN && !options.encoding && !getBOMEncoding(content);
  // No western language has four accented letters in a row, or a sign within a word.
  const isGarbled = isAssumed && /[^\0-\x7f\xa0]{4}|[a-z][\x80-\x9f¹³¿¯¥¾][a-z]|Ã[\xa1-\xbf]/i.test(text);
  if (isGarbled || text.slice(0, 40).split("\0").length > 4) {
    throw new Failure(
      'It is no XLSX, ODS or XLS workbook, and no text in UTF-8. Save it as "CSV UTF-8", or name its encoding, as in encoding="windows-1251".',
    );
  }
  const note = "Not UTF-8, so read as Western European text. If letters look wrong, pass encoding.";
  return { tables: [tableOf(text, options)], notes: isAssumed ? [note] : [] };
}

/** The separator is the first of those that give the best headings. */
function tableOf(text: string, { mapping }: ReadOptions): Table {
  const tries = openings(text);
  const scores = tries.map(({ lines }) => findHeader(lines, mapping).score);
  const separator = tries[scores.indexOf(Math.max(...scores))]?.separator ?? ",";
  return { lines: readDelimited(text, separator), separator };
}
