import type { Cell } from "write-excel-file/node";
import { decimalsOf } from "../inventory/money.ts";
import type { FieldValue } from "../inventory/thing.ts";
import { COLORS } from "../pdf/look.ts";
import type { CellKind } from "../spreadsheet/format.ts";

const MAX_COLUMN_WIDTH = 45;
const MAX_ROWS_MEASURED = 500;

export interface Column<Row> {
  title: string;
  kind?: CellKind;
  read(row: Row): FieldValue | undefined;
}

export interface Sheet {
  sheet: string;
  data: Cell[][];
  columns: { width: number }[];
  stickyRowsCount?: number;
}

/** A table under a heading row that stays in view. */
export function sheetOf<Row>(name: string, columns: Column<Row>[], rows: readonly Row[], currency: string): Sheet {
  const measured = rows.slice(0, MAX_ROWS_MEASURED);
  const widthOf = ({ title, read }: Column<Row>): number =>
    Math.max(title.length, ...measured.map((row) => String(read(row) ?? "").length));
  return {
    sheet: name,
    data: [
      columns.map(({ title }) => heading(title)),
      ...rows.map((row) => columns.map(({ read, kind }) => cell(read(row), kind, currency))),
    ],
    columns: columns.map((column) => ({ width: Math.min(MAX_COLUMN_WIDTH, widthOf(column) + 3) })),
    stickyRowsCount: 1,
  };
}

/** Lines of text, one to a row. */
export function noteRows(notes: string[]): Cell[][] {
  return notes.map((note) => [cell(note)]);
}

export function heading(title: string): Cell {
  return { value: escaped(title), type: String, fontWeight: "bold", backgroundColor: COLORS.wash };
}

/** Text has the text format too, so that it stays text when someone edits the cell. */
export function cell(value: FieldValue | undefined, kind?: CellKind, currency = ""): Cell {
  if (value === undefined || value === "") return null;
  if (typeof value !== "string") {
    return kind === "money" ? { value, format: `#,##${(0).toFixed(decimalsOf(currency))}` } : value;
  }
  // Excel's calendar has no earlier days, and counts the first two months of 1900 wrongly.
  if (kind === "day" && value >= "1900-03") return { value: new Date(value), format: "yyyy-mm-dd" };
  return { value: escaped(value), type: String, format: "@" };
}

/** Excel reads _x0041_ as a character's code, unless its underscore is written as one. */
function escaped(text: string): string {
  return text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
}
