import { stripVTControlCharacters } from "node:util";
import { type Period, parseDayRange, parsePeriod } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { fold, quote } from "../base/text.ts";
import { FIELD_TEXT_BYTES, maxTextBytes } from "../homebox/limits.ts";
import { unguard } from "../spreadsheet/format.ts";
import type { Column, Layout } from "./columns.ts";
import { DAYS, type DateOrder, readDay, readYearOrMonth, yearTypedAs } from "./days.ts";
import { FIELD_TARGET } from "./headings.ts";
import { type Parser, parsersFor, type Sample } from "./notation.ts";
import { type Decimal, NUMBERS } from "./numbers.ts";
import type { Problems } from "./problems.ts";
import { type Cell, isBlank, type Line, textOf } from "./table.ts";

export interface Styles {
  dateOrder?: DateOrder;
  decimal?: Decimal;
}

export type Value = Cell | Period;

/** What a cell says. One with a `flaw` is mended if it has a `value` too, and is otherwise left empty. */
export interface Reading {
  value?: Value;
  flaw?: string;
  /** The year or month whose first day is the value. */
  within?: string;
}

export type Reader = (cell: Cell) => Reading;

const NO_TEXT = /^(#?n\/a|not (available|applicable)|null|[-–—?]+)$/i;
const NO_VALUE =
  /^(#?n[/.]?a\.?|not (available|applicable|known)|null|none|unknown|tb[adc]|free|gift|\p{Sc}? ?[-–—?]+)$/iu;
const SPREADSHEET_ERROR = /^#(REF!|DIV\/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|ERROR!|#{3,})$/;
const YES = /^(true|t|yes|y|1|x|[✓✔☑✅]\ufe0f?|checked|ja|j|wahr|oui|vrai|si|sim|verdadero|vero|waar|да)\.?$/u;
const NO = /^(false|f|no|n|0|[✗✘☐❌]|unchecked|nein|falsch|non|faux|nao|falso|nee|nej|onwaar|нет)\.?$/u;
/** As in Excel. */
const MAX_CELL_CHARACTERS = 32_767;
const MAX_NAME_BYTES = maxTextBytes("entity", "name") as number;
const MAX_WARRANTY: Record<string, number> = { warrantyYears: 100, warrantyMonths: 1200 };
const ROUGHLY = /^(?:~|≈|(?:about|approx|around|ca|circa|est)\b\.?) ?/i;
const TWO_WAYS: Reading = { flaw: "can be read in two ways" };
export const LIFETIME = "lifetime";

/** A reader for each column. Numbers and dates are weighed over all the sheets, since one may prove nothing. */
export function readersFor(layouts: Layout[], { dateOrder, decimal }: Styles, problems: Problems): Map<Column, Reader> {
  const [{ origin, table }] = layouts as [Layout];
  const isExport = origin === "own" || origin === "homebox";
  const samplesOf = (...kinds: string[]): Sample[] =>
    layouts.flatMap(({ columns, body }) =>
      columns.filter(({ kind }) => kinds.includes(kind)).map((column) => sampleOf(column, body)),
    );
  for (const sample of samplesOf("day")) if (sample.column.target === "warranty") settleWarranty(sample);

  const readers = new Map<Column, Reader>();
  // Semicolons tell that a spreadsheet with decimal commas has saved the file again.
  const usual = origin !== "person" && origin !== "snipe" && table.separator !== ";" ? "point" : undefined;
  for (const [column, parse] of parsersFor(NUMBERS, samplesOf("number", "money"), { given: decimal, usual }, problems))
    readers.set(
      column,
      remembering((cell) => numberIn(cell, column, parse)),
    );
  for (const [column, parse] of parsersFor(DAYS, samplesOf("day"), { given: dateOrder }, problems))
    readers.set(
      column,
      remembering((cell) => dayIn(String(cell), column, parse, isExport)),
    );
  for (const layout of layouts) {
    for (const column of layout.columns) {
      if (column.target === "isPlace") readers.set(column, remembering(isPlaceIn));
      else if (column.kind === "flag") readers.set(column, remembering(flagIn));
      else if (column.kind === "text") readers.set(column, textReader(column, layout));
    }
  }
  return readers;
}

function sampleOf(column: Column, lines: Line[]): Sample {
  const texts = new Map<string, Line>();
  for (const line of lines) {
    const text = line.cells[column.index];
    if (typeof text === "string" && !texts.has(text.trim())) texts.set(text.trim(), line);
  }
  return { column, texts };
}

/** A column called just "Warranty" holds when it ends, or else words about it. */
function settleWarranty({ column, texts }: Sample): void {
  const isEnd = (text: string): boolean =>
    text === "" || NO_VALUE.test(text) || Boolean(termIn(text) ?? readDay(text, "dmy") ?? readDay(text, "mdy"));
  if ([...texts.keys()].every(isEnd)) column.target = "warrantyExpires";
  else Object.assign(column, { target: "warrantyDetails", kind: "text" });
}

/** Columns of numbers, days and flags repeat themselves. */
function remembering(read: Reader): Reader {
  const known = new Map<Cell, Reading>();
  return (given) => {
    const cell = typeof given === "string" ? given.trim() : given;
    if (!known.has(cell)) known.set(cell, cell === "" || NO_VALUE.test(String(cell)) ? {} : read(cell));
    return known.get(cell) as Reading;
  };
}

/** A spreadsheet shows 15 digits, and a formula leaves noise beyond them. */
function shown(number: number): number {
  return Number(number.toPrecision(15));
}

function numberIn(cell: Cell, { target }: Column, parse: Parser<number>): Reading {
  const text = String(cell);
  const [value, other] = typeof cell === "number" ? [shown(cell)] : parse(text.replace(ROUGHLY, ""));
  if (other !== undefined) return TWO_WAYS;
  if (/^\D{0,4}[-−(]\D{0,4}\d/.test(text)) return { flaw: "is negative" };
  if (value === undefined) return { flaw: "is no number" };
  if (value > (MAX_WARRANTY[target] ?? 1e15 - 1)) return { flaw: "is too large" };
  return ROUGHLY.test(text) ? { value, flaw: "is a rough figure, and is taken as it stands" } : { value };
}

function dayIn(text: string, { target }: Column, parse: Parser<string>, isExport: boolean): Reading {
  const [day, other] = parse(text);
  if (other !== undefined) return TWO_WAYS;
  if (day === "") return {};
  if (day && isExport) return { value: day };
  const term = target === "warrantyExpires" && termIn(text);
  if (term) return { value: term };

  const date = day ? (yearTypedAs(day) ?? day) : readYearOrMonth(text);
  // Other years are slips, or are of another calendar: 2023 is 1402 in Iran.
  if (!date || !/^(18|19|20|21)/.test(date) || /^(1899-12|1900-01)-/.test(date)) return { flaw: "is no likely date" };
  // A custom field can hold a year or a month as it is.
  if (date === day || target.startsWith(FIELD_TARGET)) return { value: date };
  const what = day ? "a year typed into a date cell" : "a year or a month";
  return { value: parseDayRange(date)?.[0], within: date, flaw: `is ${what}, and becomes its first day` };
}

function termIn(text: string): Period | typeof LIFETIME | undefined {
  return text.toLowerCase() === LIFETIME ? LIFETIME : parsePeriod(text);
}

function flagIn(cell: Cell): Reading {
  const word = fold(String(cell));
  return YES.test(word) || NO.test(word) ? { value: YES.test(word) } : { flaw: "is neither yes nor no" };
}

function isPlaceIn(cell: Cell): Reading {
  if (/^(folder|location|place)$/i.test(String(cell))) return { value: true };
  return /^item/i.test(String(cell)) ? { value: false } : flagIn(cell);
}

function textReader({ target, heading }: Column, { origin, table }: Layout): Reader {
  const isField = target.startsWith(FIELD_TARGET);
  const isCode = /^(serialNumber|modelNumber)$/.test(target);
  const isOneLine = /^(name|location|manufacturer|purchaseFrom)$/.test(target);
  const isListOfNames = /^(location|tags|category)$/.test(target);
  const maxBytes = isField ? FIELD_TEXT_BYTES : (maxTextBytes("entity", target) ?? Infinity);
  return (cell) => {
    if (isBlank(cell)) return {};
    if (textOf(cell).length > MAX_CELL_CHARACTERS)
      throw new Failure(`column ${quote(heading)} has too many characters: the limit is 32,767.`);
    let text = String(typeof cell === "number" && origin !== "own" ? shown(cell) : cell);
    if (origin !== "own") text = tidy(text);
    else if (table.separator) text = unguard(text);

    if (origin !== "own" && origin !== "homebox") {
      if (target !== "name" && (NO_TEXT.test(text) || (isCode && NO_VALUE.test(text)))) return {};
      if (SPREADSHEET_ERROR.test(text)) return { flaw: "is a spreadsheet's error" };
      if (isCode && (/^\d[.,]\d+E\+\d\d$/.test(text) || (typeof cell === "number" && cell >= 1e15)))
        return { flaw: "was rounded by a spreadsheet" };
      // Amazon's order history has its own tracking labels there.
      if (target === "serialNumber" && /^\w{4,}=./.test(text))
        return { flaw: "is a shop's label, not a serial number" };
      if (isOneLine) text = text.replace(/\s{2,}|[^\S ]/g, " ");
    }
    if (isListOfNames && text.split(/[/>;,|]/).some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
      return { flaw: "is too long for a name" };
    if (Buffer.byteLength(text) <= maxBytes) return { value: text || undefined };
    if (isCode) return { flaw: "is too long for a code" };
    return {
      value: `${startOf(text, maxBytes - Buffer.byteLength("…")).trimEnd()}…`,
      flaw: "is too long, and is shortened",
    };
  };
}

/** As many whole characters as fit. */
export function startOf(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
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
