import { Failure } from "../base/failure.ts";

export const MAX_ROWS = 20_000;
export const MAX_COLUMNS = 1000;
/** How many rows with something in them may stand above the headings. */
export const MAX_TITLE_ROWS = 30;

/** Only a workbook has numbers and flags. Its dates arrive as `YYYY-MM-DD`. */
export type Cell = string | number | boolean;

export interface Position {
  /** The row number that a spreadsheet shows. */
  number: number;
  /** Only where several sheets are read. */
  sheet?: string;
}

export interface Line extends Position {
  cells: Cell[];
  /** One of its cells is merged across columns. */
  isMerged?: boolean;
}

/** A sheet's rows, less the empty ones. */
export interface Table {
  lines: Line[];
  /** In a workbook. */
  name?: string;
  isHidden?: boolean;
  /** In a text file. */
  separator?: string;
}

export function textOf(cell: Cell | undefined): string {
  return String(cell ?? "").trim();
}

export function isBlank(cell: Cell | undefined): boolean {
  return cell === undefined || (typeof cell === "string" && !/\S/.test(cell));
}

export function checkRows(count: number): void {
  if (count > MAX_ROWS) throw new Failure(`It has too many rows: the limit is 20,000. Import it in parts.`);
}

/** Keeps a row that has something in it. Stops reading as soon as there must be too many. */
export function addLine(lines: Line[], line: Line): void {
  const width = line.cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  if (width === 0) return;
  if (width > MAX_COLUMNS) throw new Failure(`Row ${line.number} has too many columns: the limit is 1,000.`);
  checkRows(lines.push(line) - MAX_TITLE_ROWS - 1);
}

export function columnLetters(index: number): string {
  return (index < 26 ? "" : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
