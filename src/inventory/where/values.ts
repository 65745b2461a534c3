import { addMonths, addPeriod, localDay, parseDayRange, parsePeriod, relativeDay } from "../../base/dates.ts";
import { Failure } from "../../base/failure.ts";
import { fold, nameKey, quote, squash } from "../../base/text.ts";
import { isSameMeasure, type Scale } from "../measures.ts";
import { booleanIn, type FieldValue } from "../thing.ts";
import type { Value } from "./syntax.ts";

/** Each function here turns one written value into a test of stored values. */
export type Test<Stored> = (stored: Stored) => boolean;

const DAY_LENGTH = "YYYY-MM-DD".length;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** Whole words, so that `vendor:REI` is not Harbor Freight. `*` stands for any letters, and `=` asks for all the text. */
export function textTest(value: Value, key: string): Test<string> {
  refuseOrder(value, key);
  const wanted = nameKey(value.text);
  if (value.operator === "=") return (stored) => nameKey(stored) === wanted;
  if (!value.quoted && wanted.includes("*")) return patternTest(wanted.split("*"));
  const words = wordsOf(wanted);
  if (words.trim() === "" || UNSPACED_SCRIPT.test(wanted)) return (stored) => fold(stored).includes(wanted);
  // Splitting into words is slow, and most texts can be ruled out without it.
  const start = words.trim().split(" ")[0]?.slice(0, 2) ?? "";
  return (stored) => withoutApostrophes(fold(stored)).includes(start) && wordsOf(fold(stored)).includes(words);
}

/** Serials and model numbers: any part, whatever the separators. */
export function codeTest(value: Value, key: string): Test<string> {
  refuseOrder(value, key);
  const wanted = squash(value.text);
  if (wanted === "") throw new Failure(`${key}:${value.text} holds no letter or digit. has:${key} finds any.`);
  return value.operator === "=" ? (stored) => squash(stored) === wanted : (stored) => squash(stored).includes(wanted);
}

export function numberTest(value: Value, key: string): Test<number> {
  const test = orderTest(value, (text) => both(parseNumber(text)));
  if (!test) throw new Failure(`${key}: needs a number such as 500, >19.99 or 10..20, not ${quote(value.text)}.`);
  return (stored) => test(stored, stored);
}

export function dayTest(value: Value, key: string): Test<string> {
  const test = orderTest(value, writtenDays);
  if (!test) {
    throw new Failure(
      `${key}: needs a date such as 2023, 2023-05, >2023-05-14, 2022..2023 or <today+30d, not ${quote(value.text)}.`,
    );
  }
  return (stored) => {
    if (stored.length === DAY_LENGTH) return test(stored, stored);
    const range = stored && parseDayRange(stored);
    return range ? test(...range) : false;
  };
}

/** Whether a value asks for more than, less than or between. */
export function isOrdered({ operator, text, quoted }: Value): boolean {
  return /[<>]/.test(operator) || (!quoted && text.includes(".."));
}

/**
 * `100,200` is a list of two numbers, or one with a thousands separator, and matches as either. `1,500` and `10,000`
 * can only be the one.
 */
export function numbersListed(value: Value): Value[] {
  const parts = value.text.split(",");
  const isOneNumber = /^\d,\d{3}(\D|$)|^0,|,0\d/.test(value.text);
  if (value.quoted || isOrdered(value) || isOneNumber || parts.some((part) => parseNumber(part) === undefined))
    return [value];
  const whole = parts.length > 1 && parseNumber(value.text) !== undefined ? [value] : [];
  return [...whole, ...parts.map((text) => ({ ...value, text }))];
}

/** A custom field has no declared type, so the written value decides how it is compared. */
export function fieldTest(value: Value, key: string): Test<FieldValue> {
  const number = parseNumber(value.text);
  const asDay = orderTest(value, writtenDays);
  const asText = textTest(value, key);
  const isExactText = value.operator === "=" && value.quoted;
  // "1.10" is not 1.1, 007 is not 7, and a SIM's number has more digits than arithmetic can tell apart.
  const isCode = value.quoted || /^0\d|\d{16}/.test(value.text);
  const asFlag = booleanIn(value.text);
  return (stored) => {
    if (typeof stored === "boolean") return stored === asFlag;
    const text = String(stored).trim();
    if (asFlag !== undefined && !isExactText && booleanIn(text) === asFlag) return true;
    if (number !== undefined && parseNumber(text) !== undefined) {
      const isAsWritten = isCode || (value.operator === "=" && typeof stored === "string");
      return isAsWritten ? text === value.text.trim() : parseNumber(text) === number;
    }
    if (!isExactText && isSameMeasure(value.text, text)) return true;
    if (isAnotherGrade(value.text, text)) return false;
    const range = asDay && !isExactText ? parseDayRange(text) : undefined;
    return asDay && range ? asDay(...range) : asText(text);
  };
}

/** Matching by words ignores signs, but VG is not VG+, A- is not A+, and C is not C#. */
function isAnotherGrade(wanted: string, stored: string): boolean {
  const [a, b] = [wanted, stored].map((text) => /^([\p{L}\p{N}]+)([+#-]*)$/u.exec(text.trim()));
  return Boolean(a && b && a[2] !== b[2]);
}

/** More than, less than or between, for a custom field. */
export function fieldOrderTest(value: Value, key: string, { amountIn }: Scale): Test<FieldValue> {
  const asNumber = orderTest(value, (text) => both(parseNumber(text) ?? amountIn(text)));
  const asDay = orderTest(value, writtenDays);
  if (!asNumber && !asDay)
    throw new Failure(`${key}: can only be ordered by a number or a date, not ${quote(value.text)}.`);
  return (stored) => {
    const amount = amountIn(String(stored));
    if (asNumber && amount !== undefined) return asNumber(amount, amount);
    const range = asDay && parseDayRange(String(stored));
    return range ? asDay(...range) : false;
  };
}

/**
 * Both sides cover a span, from its first to its last member. `>2023` starts after the year's last day, and a stored
 * month matches if any day of it does.
 */
function orderTest<T extends number | string>(
  { operator, text }: Value,
  parse: (text: string) => [T, T] | undefined,
): ((start: T, end: T) => boolean) | undefined {
  const ends = text.split("..");
  if (ends.length === 2 && operator === "") {
    const [from, to] = ends.map((end) => (end === "" || end === "*" ? null : parse(end)));
    if (from === undefined || to === undefined || (!from && !to)) return undefined;
    if (from && to && from[0] > to[1]) throw new Failure(`The range ${quote(text)} runs backwards.`);
    return (start, end) => (!from || end >= from[0]) && (!to || start <= to[1]);
  }
  const span = parse(text);
  if (!span) return undefined;
  const [first, last] = span;
  if (operator === ">") return (_start, end) => end > last;
  if (operator === ">=") return (_start, end) => end >= first;
  if (operator === "<") return (start) => start < first;
  if (operator === "<=") return (start) => start <= last;
  return (start, end) => end >= first && start <= last;
}

/** A filter may also count from today: `today+30d`, `today-2y`, `last-year`, `this-month`. */
export function writtenDays(text: string): [string, string] | undefined {
  const [, which, unit] = /^(last|this|next)[ _-]?(month|year)$/.exec(text.toLowerCase()) ?? [];
  if (which) {
    const steps = ["last", "this", "next"].indexOf(which) - 1;
    const day = addMonths(localDay(), unit === "year" ? steps * 12 : steps);
    return parseDayRange(day.slice(0, unit === "year" ? "YYYY".length : "YYYY-MM".length));
  }
  const [, sign, length = ""] = /^@?today([+-])(.+)$/i.exec(text) ?? [];
  const period = parsePeriod(length);
  if (!period) return parseDayRange(relativeDay(text) ?? text);
  return parseDayRange(addPeriod(localDay(), { ...period, count: sign === "-" ? -period.count : period.count }));
}

function both(number: number | undefined): [number, number] | undefined {
  return number === undefined ? undefined : [number, number];
}

function parseNumber(text: string): number | undefined {
  const digits = text.replace(/^\p{Sc}|\p{Sc}$/u, "");
  return /^-?(\d+|\d{1,3}(,\d{3})+|(?=\.))(\.\d+)?$/.test(digits) ? Number(digits.replaceAll(",", "")) : undefined;
}

function refuseOrder({ operator, text }: Value, key: string): void {
  if (/[<>]/.test(operator)) throw new Failure(`${key}: is text, so it cannot be ${operator} ${quote(text)}.`);
}

function patternTest(pieces: string[]): Test<string> {
  return (stored) => {
    const text = ` ${nameKey(stored)} `;
    let at = 0;
    const found = pieces.every((piece, index) => {
      const wanted = `${index === 0 && piece ? " " : ""}${piece}${index === pieces.length - 1 && piece ? " " : ""}`;
      const start = text.indexOf(wanted, at);
      at = start + wanted.length;
      return start >= 0;
    });
    return found && stored !== "";
  };
}

function withoutApostrophes(text: string): string {
  return text.replaceAll("'", "");
}

/** Plurals count as the same word. Other endings do not: a filter may drive a bulk edit. */
function wordsOf(folded: string): string {
  const words = withoutApostrophes(folded).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return ` ${words.map(singular).join(" ")} `;
}

function singular(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/(?:ies|ie|y)$/, "y")
    .replace(/(?<=(?:s|x|ch|sh))es$|(?<!s)s$/, "")
    .replace(/(?<=(?:s|ch))e$|(?<=[^s])s$/, "");
}
