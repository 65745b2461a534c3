import { stripVTControlCharacters } from "node:util";
import { type Period, parsePeriod } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { fold, quote } from "../base/text.ts";
import { unguard } from "../spreadsheet/format.ts";
import type { Column, Layout } from "./columns.ts";
import { DAYS, type DateOrder, readDay } from "./days.ts";
import { decide, type Hints, type Notation, weigh } from "./notation.ts";
import { type Decimal, NUMBERS } from "./numbers.ts";
import type { Problems } from "./problems.ts";
import { type Cell, isBlank, type Line } from "./table.ts";

export interface Styles {
  dateOrder?: DateOrder;
  decimal?: Decimal;
}

/** Gives nothing for a cell that says nothing, and throws a `Failure` for one that cannot be read. */
export type Reader = (cell: Cell) => string | number | boolean | Period | undefined;

const NO_TEXT = /^(#?n\/a|not (available|applicable)|null|[-–—?]+)$/i;
const NO_VALUE =
  /^(#?n[/.]?a\.?|not (available|applicable|known)|null|none|unknown|tb[adc]|free|gift|\p{Sc}? ?[-–—?]+)$/iu;
const SPREADSHEET_ERROR = /^#(REF!|DIV\/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|ERROR!|#{3,})$/;
const YES = /^(true|t|yes|y|1|x|[✓✔☑✅]\ufe0f?|checked|ja|j|wahr|oui|vrai|si|sim|verdadero|vero|waar|да)\.?$/u;
const NO = /^(false|f|no|n|0|[✗✘☐❌]|unchecked|nein|falsch|non|faux|nao|falso|nee|nej|onwaar|нет)\.?$/u;
/** As in Excel. */
const MAX_CELL_CHARACTERS = 32_767;
export const LIFETIME = "lifetime";

/** A reader for each column, and how its numbers or dates were understood. */
export function readersFor(
  { columns, origin }: Layout,
  lines: Line[],
  separator: string | undefined,
  { dateOrder, decimal }: Styles,
  problems: Problems,
): Map<Column, { read: Reader; remark?: string }> {
  const textsOf = (column: Column): Map<string, number> => {
    const texts = new Map<string, number>();
    for (const { cells, number } of lines) {
      const text = cells[column.index];
      if (typeof text === "string" && !texts.has(text.trim())) texts.set(text.trim(), number);
    }
    return texts;
  };
  for (const column of columns) if (column.target === "warranty") settleWarranty(column, [...textsOf(column).keys()]);

  const readers: ReturnType<typeof readersFor> = new Map();
  const settle = <Style extends string, Value>(
    notation: Notation<Style, Value>,
    kinds: string[],
    hints: Omit<Hints<Style>, "others">,
    readerOf: (parse: (text: string) => Value | undefined, column: Column, how: string) => Reader,
  ): void => {
    const others = columns.filter(({ kind }) => kinds.includes(kind)).map((one) => weigh(notation, one, textsOf(one)));
    for (const evidence of others) {
      const { styles, remark } = decide(notation, evidence, { ...hints, others }, problems);
      const parse = (text: string): Value | undefined =>
        styles.reduce<Value | undefined>((value, style) => value ?? notation.read(text, style), undefined);
      const read = readerOf(parse, evidence.column, hints.given ? `, read ${notation.words[hints.given]}` : "");
      readers.set(evidence.column, { read: remembering(read), remark });
    }
  };
  // Semicolons tell that a spreadsheet with decimal commas has saved the file again.
  const usual = origin !== "person" && origin !== "snipe" && separator !== ";" ? "point" : undefined;
  settle(NUMBERS, ["number", "money"], { given: decimal, usual }, numberReader);
  settle(DAYS, ["day"], { given: dateOrder }, dayReader);
  for (const column of columns) {
    if (column.kind === "flag") readers.set(column, { read: remembering(readFlag) });
    if (column.kind === "text") readers.set(column, { read: textReader(column, origin, separator !== undefined) });
  }
  return readers;
}

/** A column called just "Warranty" holds when it ends, or else words about it. */
function settleWarranty(column: Column, texts: string[]): void {
  const isEnd = (text: string): boolean =>
    text === "" || NO_VALUE.test(text) || Boolean(termOf(text) ?? readDay(text, "dmy") ?? readDay(text, "mdy"));
  Object.assign(
    column,
    texts.every(isEnd) ? { target: "warrantyExpires" } : { target: "warrantyDetails", kind: "text" },
  );
}

function termOf(text: string): Period | typeof LIFETIME | undefined {
  return text.toLowerCase() === LIFETIME ? LIFETIME : parsePeriod(text);
}

/** Columns of numbers, days and flags repeat themselves. */
function remembering(read: Reader): Reader {
  const known = new Map<Cell, ReturnType<Reader>>();
  return (given) => {
    if (known.has(given)) return known.get(given);
    const cell = typeof given === "string" ? given.trim() : given;
    const value = cell === "" || NO_VALUE.test(String(cell)) ? undefined : read(cell);
    known.set(given, value);
    return value;
  };
}

function numberReader(parse: (text: string) => number | undefined, _: Column, how: string): Reader {
  return (cell) => {
    // A spreadsheet shows 15 digits, and a formula leaves noise beyond them.
    const number = typeof cell === "number" ? Number(cell.toPrecision(15)) : parse(String(cell));
    if (number !== undefined && number >= 0 && number < 1e15) return number;
    const isNegative = /^\D{0,4}[-−(]\D{0,4}\d/.test(String(cell));
    throw new Failure(
      `${quote(String(cell))} is ${isNegative ? "negative" : number ? "too large" : `no number${how}`}.`,
    );
  };
}

function dayReader(parse: (text: string) => string | undefined, { target }: Column, how: string): Reader {
  return (cell) => {
    const day = parse(String(cell)) ?? (target === "warrantyExpires" ? termOf(String(cell)) : undefined);
    if (day !== undefined) return day || undefined;
    throw new Failure(`${quote(String(cell))} is no real day${how}. Write year, month and day, as in 2024-03-31.`);
  };
}

export function readFlag(cell: Cell): boolean {
  const word = fold(String(cell));
  if (YES.test(word) || NO.test(word)) return YES.test(word);
  throw new Failure(`${quote(String(cell))} is neither yes nor no.`);
}

function textReader({ target }: Column, origin: Layout["origin"], isText: boolean): Reader {
  const isCode = /^(serialNumber|modelNumber)$/.test(target);
  const isOneLine = /^(name|location|manufacturer|purchaseFrom)$/.test(target);
  return (cell) => {
    if (isBlank(cell)) return undefined;
    if (String(cell).length > MAX_CELL_CHARACTERS)
      throw new Failure("it has too many characters: the limit is 32,767.");
    // Our workbook's custom fields keep their types by their cells.
    if (origin === "own")
      return typeof cell !== "string" && target.startsWith("field.")
        ? cell
        : isText
          ? unguard(String(cell))
          : String(cell);
    const text =
      typeof cell === "string"
        ? tidy(cell)
        : typeof cell === "number"
          ? String(Number(cell.toPrecision(15)))
          : String(cell);
    if (origin === "homebox") return text;
    if (isCode && (/^\d[.,]\d+E\+\d\d$/.test(text) || (typeof cell === "number" && cell >= 1e15)))
      throw new Failure(`a spreadsheet has rounded this code to ${text}. Type it again into a cell formatted as text.`);
    if (SPREADSHEET_ERROR.test(text)) throw new Failure(`${text} is a spreadsheet's error.`);
    if (target !== "name" && (NO_TEXT.test(text) || (isCode && NO_VALUE.test(text)))) return undefined;
    return (isOneLine ? text.replace(/\s{2,}|[^\S ]/g, " ") : text) || undefined;
  };
}

/** Without what editors and spreadsheets add to a text. */
function tidy(cell: string): string {
  const text = unguard(cell.trim()).replace(/^="(.*)"$/, "$1");
  if (/^[ -~]*$/.test(text)) return text;
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .toWellFormed()
    .normalize()
    .trim();
}
