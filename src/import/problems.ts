import { Failure } from "../base/failure.ts";
import { clip, plural, quote } from "../base/text.ts";
import type { Position } from "./table.ts";

const MAX_PROBLEMS_SHOWN = 30;
const MAX_CHARACTERS_CITED = 40;
const WHOLE_FILE: Position = { number: 0 };

/** Gathers all that stops an import, so that one pass can fix it. */
export class Problems {
  readonly #found: { at: Position; text: string }[] = [];

  add(message: string, at = WHOLE_FILE): void {
    this.#found.push({ at, text: at === WHOLE_FILE ? message : `${rowName(at, "Row")}: ${message}` });
  }

  /** Runs a check whose `Failure` is a problem of this row. */
  within<Result>(at: Position, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.add(error.message, at);
      return undefined;
    }
  }

  refuseIfAny(): void {
    const count = this.#found.length;
    if (count === 0) return;
    const shown = this.#found.sort((a, b) => byPosition(a.at, b.at)).slice(0, MAX_PROBLEMS_SHOWN);
    const rest = count > MAX_PROBLEMS_SHOWN ? [`… and ${count - MAX_PROBLEMS_SHOWN} more.`] : [];
    throw new Failure([`It has ${plural(count, "problem")}:`, ...shown.map(({ text }) => text), ...rest]);
  }
}

/** What a preview says about rows: each remark once, with the rows that it is about and any text cited from them. */
export class Remarks {
  readonly #rows = new Map<string, (Position & { text?: string })[]>();

  add(remark: string, { number, sheet }: Position, text?: string): void {
    if (!this.#rows.has(remark)) this.#rows.set(remark, []);
    this.#rows.get(remark)?.push({ number, sheet, text });
  }

  lines(): string[] {
    return [...this.#rows].map(([remark, rows]) => {
      const cited = rows
        .sort(byPosition)
        .map((at) => numberOf(at) + (at.text ? ` (${quote(clip(at.text, MAX_CHARACTERS_CITED))})` : ""));
      return `${remark}: ${rows.length > 1 ? "rows" : "row"} ${some(cited)}.`;
    });
  }
}

export function rowName(at: Position, word = "row"): string {
  return `${word} ${numberOf(at)}`;
}

function numberOf({ number, sheet }: Position): string {
  return sheet === undefined ? String(number) : `${number} of ${quote(sheet)}`;
}

export function byPosition(a: Position, b: Position): number {
  return a.sheet === b.sheet ? a.number - b.number : String(a.sheet).localeCompare(String(b.sheet));
}

export function some(values: readonly string[], max = 12): string {
  return values.slice(0, max).join(", ") + (values.length > max ? ` and ${values.length - max} more` : "");
}
