import { unzipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { Failure } from "../base/failure.ts";
import { serveJob } from "../base/isolate.ts";
import { checkSize, MEGABYTE } from "../media/limits.ts";
import { addLine, type Cell, columnIndex, isBlank, type Line, type Table } from "./table.ts";

const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
const WORKBOOK = "xl/workbook.xml";
const DAYS_FROM_1900_TO_1904 = 1462;

/** From the archive's own directory. One that lies there meets the thread's memory limit instead. */
function checkArchive(bytes: Uint8Array): void {
  let size = 0;
  let isWorkbook = false;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      isWorkbook ||= name === WORKBOOK;
      if (/\.(xml|rels)$/.test(name)) size += originalSize;
      return false;
    },
  });
  checkSize("Unpacked, the workbook", size, MAX_UNPACKED_BYTES);
  if (!isWorkbook) throw new Failure("It is an archive, but no XLSX workbook. Unpack it, or save it as XLSX or CSV.");
}

function part(bytes: Uint8Array, path: string): Buffer {
  const [data = new Uint8Array()] = Object.values(unzipSync(bytes, { filter: ({ name }) => name === path }));
  return Buffer.from(data.buffer, data.byteOffset, data.length);
}

function tagsIn(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<>]*>`, "g")) ?? [];
}

function attribute(tag: string, name: string): string {
  return new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1] ?? "";
}

function position(address: string): [row: number, column: number] {
  return [Number(address.replace(/\D/g, "")) - 1, columnIndex(address.replace(/\d/g, ""))];
}

/** The library gives an error as an empty cell, and a merged cell's text in its first row only. */
function restore(grid: Cell[][], xml: Buffer): void {
  for (let at = xml.indexOf(' t="e"'); at >= 0; at = xml.indexOf(' t="e"', at + 1)) {
    const cell = xml.toString("utf8", xml.lastIndexOf("<", at), at + 2000);
    const [row, column] = position(attribute(cell, "r"));
    const cells = grid[row];
    if (cells) cells[column] = /v>(#[^<]*)</.exec(cell)?.[1] ?? "#VALUE!";
  }
  for (const merge of tagsIn(xml.toString("utf8", xml.lastIndexOf("sheetData>")), "mergeCell")) {
    const [[top, column] = [0, 0], [bottom] = [0]] = attribute(merge, "ref").split(":").map(position);
    const text = grid[top]?.[column];
    // A merged price is that of the whole group.
    if (typeof text !== "string") continue;
    for (const cells of grid.slice(top + 1, bottom + 1)) if (!cells.every(isBlank)) cells[column] = text;
  }
}

async function readWorkbook(bytes: Uint8Array): Promise<Table[]> {
  checkArchive(bytes);
  const workbook = part(bytes, WORKBOOK).toString();
  const relations = tagsIn(part(bytes, "xl/_rels/workbook.xml.rels").toString(), "Relationship");
  // The library knows this setting only as "1", and LibreOffice writes "true".
  const shift = / date1904="true"/.test(workbook) ? DAYS_FROM_1900_TO_1904 * 86_400_000 : 0;
  const cellOf = (value: unknown): Cell =>
    value instanceof Date
      ? (new Date(value.getTime() + shift).toJSON()?.slice(0, 10) ?? "#NUM!")
      : ((value ?? "") as Cell);
  const sheets = await readExcelFile(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), { trim: false });
  return tagsIn(workbook, "sheet").flatMap((tag, at) => {
    const { sheet, data = [] } = sheets[at] ?? {};
    if (/hidden/i.test(attribute(tag, "state"))) return [];
    const grid = data as unknown as Cell[][];
    for (const cells of grid)
      for (let column = 0; column < cells.length; column++) cells[column] = cellOf(cells[column]);
    const relation = relations.find((other) => attribute(other, "Id") === attribute(tag, "id")) ?? "";
    restore(grid, part(bytes, attribute(relation, "Target").replace(/^(\/xl\/)?/, "xl/")));
    const lines: Line[] = [];
    for (const [row, cells] of grid.entries()) addLine(lines, row + 1, cells);
    return [{ sheet, lines, notes: [] }];
  });
}

await serveJob((bytes: Uint8Array) =>
  readWorkbook(bytes).catch((error: unknown) => {
    throw error instanceof Failure ? error : new Failure("The workbook is damaged. Open it, and save it again.");
  }),
);
