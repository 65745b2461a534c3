import { Failure } from "../../src/base/failure.ts";
import { clip } from "../../src/base/text.ts";

/** Claude Code diverts more than 50,000 characters or 25,000 tokens. Bytes bound both, in any script. */
export const MAX_REPLY_BYTES = 40_000;
const LONG_TEXT_CHARACTERS = 2000;

/**
 * Compact JSON that fits a reply. What does not fit loses whole rows from the ends of its lists, and gains `leftOut`,
 * their count by list; a bare list then becomes `items`. Lists within rows are cut only if the rows themselves are huge.
 */
export function cappedJson(value: unknown, maxBytes = MAX_REPLY_BYTES): string {
  const whole = JSON.stringify(value ?? null);
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  const record = Array.isArray(value) || typeof value !== "object" ? { items: value } : (value as object);
  const byRows = largestFit((rows) => shortened(record, rows, false), maxBytes);
  if (Buffer.byteLength(byRows) > maxBytes / 2) return byRows;
  const text = largestFit((rows) => shortened(record, rows, true), maxBytes) || byRows;
  if (!text) throw new Failure("The answer is too large for a reply, and has no list that could be cut. Ask for less.");
  return text;
}

/** The text for the most rows that fit, or nothing. */
function largestFit(textFor: (rows: number) => string, maxBytes: number): string {
  let best = "";
  let fits = -1;
  let fails = maxBytes;
  while (fails - fits > 1) {
    // Grows from below, so that a long list is never written out whole.
    const rows = Math.min(2 * fits + 2, Math.floor((fits + fails) / 2));
    const text = textFor(rows);
    if (Buffer.byteLength(text) <= maxBytes) {
      fits = rows;
      best = text;
    } else fails = rows;
  }
  return best;
}

function shortened(record: object, rows: number, withinRows: boolean): string {
  const leftOut: Record<string, number> = {};
  const cut = (value: unknown, key: string): unknown => {
    if (typeof value === "string" && withinRows) return clip(value, LONG_TEXT_CHARACTERS);
    if (typeof value !== "object" || value === null) return value;
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, cut(child, name)]));
    if (value.length > rows) leftOut[key] = (leftOut[key] ?? 0) + value.length - rows;
    return value.slice(0, rows).map((row) => (withinRows ? cut(row, key) : row));
  };
  const kept = cut(record, "") as object;
  const what = withinRows ? "Rows, and the ends of long texts," : "Rows";
  return JSON.stringify({
    ...kept,
    leftOut,
    note: `${what} were left out to fit the reply. Ask for less, or a smaller page.`,
  });
}
