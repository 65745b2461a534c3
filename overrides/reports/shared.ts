import { rowsThatFit } from "../shared/rows.ts";

/** The rows of one part of a reply, and a line for those left out. Only the rows shown are made. */
export function someRows<Row>(all: readonly Row[], rowOf: (row: Row) => string, most: number, bytes: number): string[] {
  const rows = rowsThatFit(all.slice(0, most).map(rowOf), bytes);
  return rows.length < all.length ? [...rows, `and ${all.length - rows.length} more: narrow it with where.`] : rows;
}
