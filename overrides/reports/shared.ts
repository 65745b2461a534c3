import { isDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { rowsThatFit } from "../shared/rows.ts";

export function checkDay(name: string, text: string | undefined): string | undefined {
  const day = text?.trim().replace(/T[\d:.]+(Z|[+-][\d:]+)?$/, "");
  if (day === undefined || isDay(day)) return day;
  throw new Failure(`${name} must be a real day written YYYY-MM-DD, not ${quote(text ?? "")}.`);
}

/** The rows of one part of a reply, and a line for those left out. Only the rows shown are made. */
export function someRows<Row>(all: readonly Row[], rowOf: (row: Row) => string, most: number, bytes: number): string[] {
  const rows = rowsThatFit(all.slice(0, most).map(rowOf), bytes);
  return rows.length < all.length ? [...rows, `and ${all.length - rows.length} more: narrow it with where.`] : rows;
}
