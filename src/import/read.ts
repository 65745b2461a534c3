import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { Failure } from "../base/failure.ts";
import { isolate } from "../base/isolate.ts";
import { nameKey, quote } from "../base/text.ts";
import { checkSize } from "../media/limits.ts";
import { findHeader, type Mapping } from "./columns.ts";
import { openings, readDelimited } from "./delimited.ts";
import type { Table } from "./table.ts";

export interface ReadOptions {
  mapping?: Mapping;
  sheet?: string;
  encoding?: string;
}

const ZIP = "504b";
const OLD_EXCEL = "d0cf11e0";
/** What Excel's plain "CSV" is in western countries. */
const WESTERN = "windows-1252";

/** Reads text, or a file of any name: its bytes tell a workbook from text. */
export async function readTable(content: string | Buffer, options: ReadOptions, signal?: AbortSignal): Promise<Table> {
  checkSize("The file", Buffer.byteLength(content));
  if (typeof content === "string") return fromText(content.replace(/^\ufeff/, ""), options, []);
  const opening = content.toString("hex", 0, 4);
  if (opening === OLD_EXCEL) throw new Failure("It is an old XLS workbook, or has a password. Save it as XLSX or CSV.");
  if (opening.startsWith(`${ZIP}03`)) return fromWorkbook(content, options, signal);

  const encoding = normalizeEncoding(options.encoding ?? (isUtf8(content) ? "utf-8" : WESTERN));
  if (!encoding) throw new Failure('encoding takes a name such as "windows-1251" or "shift_jis".');
  const text = legacyHookDecode(content, encoding);
  const isAssumed = encoding === WESTERN && !options.encoding && !getBOMEncoding(content);
  // No western language has four accented letters in a row, or a sign within a word.
  const isGarbled = isAssumed && /[^\0-\x7f\xa0]{4}|[a-z][\x80-\x9f¹³¿¯¥¾][a-z]|Ã[\xa1-\xbf]/i.test(text);
  if (isGarbled || text.slice(0, 40).split("\0").length > 4) {
    throw new Failure(
      'It is no XLSX workbook, and no text in UTF-8. Save it as "CSV UTF-8", or name its encoding, as in encoding="windows-1251".',
    );
  }
  const note = "Not UTF-8, so read as Western European text. If letters look wrong, pass encoding.";
  return fromText(text, options, isAssumed ? [note] : []);
}

function fromText(text: string, { mapping }: ReadOptions, notes: string[]): Table {
  const { separator = "," } = bestOf(openings(text), mapping);
  return { lines: readDelimited(text, separator), separator, notes };
}

async function fromWorkbook(bytes: Buffer, { mapping, sheet }: ReadOptions, signal?: AbortSignal): Promise<Table> {
  const worker = new URL("./workbook.worker.ts", import.meta.url);
  const all = await isolate<Uint8Array, Table[]>(worker, bytes, { seconds: 20, megabytes: 300, signal });
  const tables = all.filter(({ lines }) => lines.length > 0);
  const namesOf = (some: Table[]): string => some.map((table) => quote(table.sheet ?? "")).join(", ");
  const chosen = sheet
    ? tables.find((table) => nameKey(table.sheet ?? "") === nameKey(sheet))
    : bestOf(tables, mapping);
  if (!chosen) throw new Failure(`There is no sheet ${quote(sheet ?? "")} with rows. There are: ${namesOf(tables)}.`);
  const others = tables.filter((table) => table !== chosen);
  if (others.length > 0)
    chosen.notes.push(`Only the sheet ${namesOf([chosen])} is read, not ${namesOf(others)}. Pass sheet for another.`);
  return chosen;
}

/** The first of those whose headings fit best. */
function bestOf(tables: Table[], mapping?: Mapping): Table {
  const scores = tables.map(({ lines }) => findHeader(lines, mapping).score);
  return tables[scores.indexOf(Math.max(...scores))] ?? { lines: [], notes: [] };
}
