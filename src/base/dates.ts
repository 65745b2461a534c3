/** Days are `YYYY-MM-DD` text throughout, and sums are done in UTC, so that no time zone can shift one. */

import { Failure } from "./failure.ts";
import { quote } from "./text.ts";

export const DAY_MS = 86_400_000;

export function isDay(text: string): boolean {
  if (!/^\d{4}-\d{2}-\d{2}$/.test(text)) return false;
  const time = Date.parse(text);
  return !Number.isNaN(time) && utcDay(time) === text;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");

/**
 * Reads `today`, a day with its year first, or one with its month in words; a time after it is dropped. Other orders
 * are refused, since 03/04/2024 is two different days.
 */
export function parseDay(text: string): string | undefined {
  if (/^@?today$/i.test(text.trim())) return localDay();
  const [, year, month = "", date = ""] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d\d(?::.*)?)?$/.exec(yearFirst(text)) ?? [];
  if (!year) return undefined;
  const day = `${year}-${month.padStart(2, "0")}-${date.padStart(2, "0")}`;
  return isDay(day) ? day : undefined;
}

/** The first and last day of a year, a month or a single day. */
export function parseDayRange(text: string): [first: string, last: string] | undefined {
  const [, year, month] = /^(\d{4})(?:[-/](\d\d?))?$/.exec(yearFirst(text)) ?? [];
  const first = parseDay(year ? `${year}-${month ?? 1}-1` : text);
  if (!first) return undefined;
  if (!year) return [first, first];
  return [first, month ? addMonths(`${year}-01-31`, Number(month) - 1) : `${year}-12-31`];
}

/** A year, month or day as `2027`, `2027-05` or `2027-05-14`. */
export function standardDate(text: string): string | undefined {
  const [first, last] = parseDayRange(text) ?? [];
  if (!first || !last || first === last) return first;
  return first.slice(0, first.slice(0, 7) === last.slice(0, 7) ? 7 : 4);
}

/** Puts "March 2024", "03/2024", "5 Mar 2024" and "March 5th, 2024" in the order year, month, day. */
function yearFirst(written: string): string {
  const text = written.trim().replace(/^(\d\d?)[/.-](\d{4})$/, "$2-$1");
  const [, before, name = "", after, year] =
    /^(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3,9})\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})$/i.exec(text) ?? [];
  if (!year || (before && after)) return text;
  const month = MONTHS.findIndex((whole) => whole.startsWith(name.toLowerCase())) + 1;
  return month > 0 ? [year, month, before ?? after].filter(Boolean).join("-") : text;
}

const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

/** Reads "yesterday", "tomorrow", "3 weeks ago" and "last Friday". These are for arguments: stored, they would go stale. */
export function relativeDay(text: string): string | undefined {
  const words = text.trim().toLowerCase();
  if (words === "yesterday" || words === "tomorrow") return addDays(localDay(), words === "tomorrow" ? 1 : -1);
  const period = words.endsWith(" ago") && parsePeriod(words.slice(0, -" ago".length));
  if (period) return addPeriod(localDay(), { ...period, count: -period.count });
  return words.startsWith("last ") ? nearestWeekday(words.slice("last ".length), -1) : undefined;
}

/** The first such weekday after today, or before it. */
export function nearestWeekday(name: string, direction: 1 | -1): string | undefined {
  const wanted = WEEKDAYS.indexOf(name.trim().toLowerCase());
  if (wanted < 0) return undefined;
  const days = (direction * (wanted - new Date().getDay()) + 7) % 7 || 7;
  return addDays(localDay(), direction * days);
}

/** Like `parseDay`, for the argument `name`. `alternatives` tells the caller what else it takes. */
export function requireDay(name: string, text: string, alternatives = ""): string {
  const day = parseDay(text) ?? relativeDay(text);
  if (day) return day;
  throw new Failure(`${name} must be a real day written YYYY-MM-DD${alternatives}, not ${quote(text)}.`);
}

/** The day of an instant in the server's time zone. */
export function localDay(instant: Date | string | number = new Date()): string {
  const date = new Date(instant);
  return utcDay(date.getTime() - date.getTimezoneOffset() * 60_000);
}

/** An instant in the server's time zone, as `YYYY-MM-DD HH:MM`. */
export function localTime(instant: string | number): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

export function addDays(day: string, days: number): string {
  return utcDay(Date.parse(day) + days * DAY_MS);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** Whole days from `day` to today. It formats no date, so it is quick enough to ask of every thing. */
export function daysSince(day: string): number {
  const now = new Date();
  return Math.floor((now.getTime() - now.getTimezoneOffset() * 60_000 - Date.parse(day)) / DAY_MS);
}

/** 31 January plus a month is the last day of February. */
export function addMonths(day: string, months: number): string {
  const date = new Date(day);
  const dayOfMonth = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()));
  return utcDay(date.getTime());
}

export interface Period {
  count: number;
  unit: "day" | "week" | "month" | "year";
}

const NAMED_PERIODS: Record<string, string> = {
  daily: "1 day",
  weekly: "1 week",
  monthly: "1 month",
  quarterly: "3 months",
  yearly: "1 year",
  annual: "1 year",
  annually: "1 year",
};
const COUNT_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/** Reads "2 years", "every six months", "90d" or "yearly". */
export function parsePeriod(text: string): Period | undefined {
  const words = text.trim().toLowerCase();
  const match = /^(?:every |in )?(?:(\d{1,4})[ -]*|(\p{L}+)[ -]+)?(d|day|w|wk|week|mo|month|y|yr|year)s?$/u.exec(
    Object.hasOwn(NAMED_PERIODS, words) ? (NAMED_PERIODS[words] as string) : words,
  );
  if (!match) return undefined;
  const [, digits, word, unitWord = ""] = match;
  let count = 1;
  if (digits) count = Number(digits);
  else if (word && word !== "a") count = COUNT_WORDS.indexOf(word) + 1;
  const unit = (["day", "week", "month", "year"] as const).find((name) => name[0] === unitWord[0]);
  return unit && count > 0 ? { count, unit } : undefined;
}

export function addPeriod(day: string, { count, unit }: Period): string {
  if (unit === "day" || unit === "week") return addDays(day, unit === "week" ? count * 7 : count);
  return addMonths(day, unit === "year" ? count * 12 : count);
}

/** How long ago, roughly: "40 seconds", "3 hours". */
export function ageOf(time: number): string {
  const seconds = Math.max(1, Math.round((Date.now() - time) / 1000));
  if (seconds < 120) return `${seconds} second${seconds === 1 ? "" : "s"}`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} minutes`;
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} hours`;
  return `${Math.round(seconds / 86_400)} days`;
}

function utcDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
