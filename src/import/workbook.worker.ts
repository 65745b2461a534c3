import { type CellObject, read, set_cptable, utils, type WorkSheet } from "@e965/xlsx";
import { strFromU8, Unzip, UnzipInflate, unzipSync } from "fflate";
import { checkSize, MEGABYTE } from "../base/bytes.ts";
import { Failure, messageOf } from "../base/failure.ts";
import { serveJob } from "../base/isolate.ts";
import { addLine, type Cell, type Line, type Table } from "./table.ts";

const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
/** Unpacks to at most 16 MB. */
const CHUNK_BYTES = 16 * 1024;
const ODS_CONTENT = "content.xml";
const VALUES_ONLY = { dense: true, cellDates: true, cellFormula: false, cellHTML: false, cellText: false };

function checkArchive(bytes: Uint8Array): void {
  let size = 0;
  let isWorkbook = false;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      isWorkbook ||= name === "xl/workbook.xml" || name === ODS_CONTENT;
      size += originalSize;
      return false;
    },
  });
  checkSize("Unpacked, the workbook", size, MAX_UNPACKED_BYTES);
  if (!isWorkbook) throw new Failure("It is an archive, but no XLSX or ODS workbook. Unpack it, or save it as one.");
  checkUnpacked(bytes);
}

/** An archive's directory can understate the sizes, so this counts what comes out. */
function checkUnpacked(bytes: Uint8Array): void {
  let size = 0;
  const archive = new Unzip((file) => {
    file.ondata = (_, chunk) => (size += chunk?.length ?? 0);
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    archive.push(bytes.subarray(at, at + CHUNK_BYTES));
    if (size > MAX_UNPACKED_BYTES)
      throw new Failure("Unpacked, the workbook is larger than it says: the limit is 100 MB.");
  }
}

/** Whether each sheet of an ODS file is hidden. Its style says so, and the library does not read that. */
function hiddenInOds(bytes: Uint8Array): boolean[] {
  const [content] = Object.values(unzipSync(bytes, { filter: ({ name }) => name === ODS_CONTENT }));
  const xml = content ? strFromU8(content) : "";
  const hiding = xml.matchAll(/style:name="([^"]*)"[^<]*<style:table-properties [^<]*table:display="false"/g);
  const styles = Array.from(hiding, ([, name]) => `table:style-name="${name}"`);
  return Array.from(xml.matchAll(/<table:table [^<]*/g), ([tag]) => styles.some((style) => tag.includes(style)));
}

function cellOf(cell: CellObject | undefined): Cell {
  if (cell?.t === "e") return utils.format_cell(cell) || "#VALUE!";
  if (cell?.v instanceof Date) return cell.v.toJSON()?.slice(0, 10) ?? "#NUM!";
  return cell?.v ?? "";
}

function linesOf({ "!data": rows = [], "!merges": merges = [] }: WorkSheet): Line[] {
  const lines: Line[] = [];
  for (const [at, row] of rows.entries()) if (row) addLine(lines, { number: at + 1, cells: Array.from(row, cellOf) });
  const byRow = new Map(lines.map((line) => [line.number - 1, line]));
  for (const { s: start, e: end } of merges) {
    const line = byRow.get(start.r);
    const text = line?.cells[start.c];
    // Merged text counts for each of its rows, but a merged price is that of the whole group.
    if (!line || !text || typeof text !== "string") continue;
    if (end.c > start.c) line.isMerged = true;
    for (let row = start.r + 1; row <= Math.min(end.r, rows.length); row++) {
      const below = byRow.get(row);
      if (below) below.cells[start.c] = text;
    }
  }
  return lines;
}

async function readWorkbook(bytes: Uint8Array): Promise<Table[]> {
  const isArchive = strFromU8(bytes.subarray(0, 2)) === "PK";
  if (isArchive) checkArchive(bytes);
  // Before Excel 97, text was in the computer's own code page.
  else set_cptable(await import("@e965/xlsx/dist/cpexcel.full.mjs"));
  const { SheetNames, Sheets, Workbook } = read(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), VALUES_ONLY);
  const hidden = Workbook?.Sheets?.map(({ Hidden }) => Boolean(Hidden)) ?? (isArchive ? hiddenInOds(bytes) : []);
  return SheetNames.map((name, at) => {
    const sheet = Sheets[name];
    if (!sheet) throw new Error("A sheet could not be read.");
    return { name, isHidden: hidden[at], lines: hidden[at] ? [] : linesOf(sheet) };
  });
}

await serveJob((bytes: Uint8Array) =>
  readWorkbook(bytes).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    if (/password|encrypt/i.test(messageOf(error))) throw new Failure("It has a password. Save it without one.");
    throw new Failure("The workbook is damaged. Open it, and save it again.");
  }),
);
