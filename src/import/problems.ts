import { Failure } from "../base/failure.ts";
import { plural, quote } from "../base/text.ts";

const MAX_PROBLEMS_SHOWN = 30;

/** Gathers all that is wrong with a file, so that one pass can fix it. */
export class Problems {
  readonly #found: { row: number; text: string }[] = [];

  add(message: string, row = 0, heading?: string): void {
    const column = heading === undefined ? "" : `, column ${quote(heading)}`;
    this.#found.push({ row, text: row > 0 ? `Row ${row}${column}: ${message}` : message });
  }

  /** Runs a check whose `Failure` is a problem of this row. */
  within<Result>(row: number, work: () => Result, heading?: string): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.take(error, row, heading);
      return undefined;
    }
  }

  take(error: unknown, row: number, heading?: string): void {
    if (!(error instanceof Failure)) throw error;
    this.add(error.message, row, heading);
  }

  refuseIfAny(advice = ""): void {
    const count = this.#found.length;
    if (count === 0) return;
    const shown = this.#found.sort((a, b) => a.row - b.row).slice(0, MAX_PROBLEMS_SHOWN);
    const rest = count > MAX_PROBLEMS_SHOWN ? [`… and ${count - MAX_PROBLEMS_SHOWN} more.`] : [];
    const lines = [`It has ${plural(count, "problem")}:`, ...shown.map(({ text }) => text), ...rest];
    throw new Failure([...lines, ...(advice && shown.some(({ row }) => row > 0) ? [advice] : [])]);
  }
}

/** What a preview says about rows: each remark once, with the rows that it is about. */
export class Remarks {
  readonly #rows = new Map<string, number[]>();

  add(remark: string, row: number): void {
    if (!this.#rows.get(remark)?.push(row)) this.#rows.set(remark, [row]);
  }

  lines(): string[] {
    return [...this.#rows].map(([remark, rows]) => `${remark}: ${rowsText(rows)}.`);
  }
}

export function rowsText(rows: number[]): string {
  return `row${rows.length > 1 ? "s" : ""} ${some(rows.toSorted((a, b) => a - b))}`;
}

export function some(values: readonly (string | number)[], max = 12): string {
  return values.slice(0, max).join(", ") + (values.length > max ? ` and ${values.length - max} more` : "");
}
