import Papa from "papaparse";

export function csvOf(rows: unknown[][], newline = "\r\n"): string {
  return Papa.unparse(rows, { newline }) + newline;
}
