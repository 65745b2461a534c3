import { addDays, daysBetween, parseDay } from "../base/dates.ts";
import { fold } from "../base/text.ts";
import type { Notation } from "./notation.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "pl", "ru"];
/** The day is taken as written. Turning it into another time zone's would shift a purchase by a day. */
const TIME =
  /(?:t|,? (?:at |- )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[+-]\d\d(?::?\d\d)?)?(?: [a-z]{3,4})?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const THREE_PARTS =
  /^(\d{1,4}|\p{L}{3,})(?:[-/., 年]+|(?=\p{L}))(\d\d?|\p{L}{3,})(?:[-/., 月]+|(?<=\p{L}))'?(\d{1,4})[.日]?$/u;
/** A two-digit year up to this far ahead is in this century: a warranty may run that long. */
const YEARS_AHEAD = 30;
/** Spreadsheets count their days from here. */
const DAY_ZERO = "1899-12-30";

let monthNames: [name: string, month: number][] | undefined;

/** By a name or its start, unless that fits two months. */
function monthNamed(word: string): number | undefined {
  monthNames ??= LANGUAGES.flatMap((language) => {
    const format = new Intl.DateTimeFormat(language, { day: "numeric", month: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, at): [string, number] => {
      const name = format.formatToParts(Date.UTC(2000, at)).find(({ type }) => type === "month")?.value;
      return [fold(name ?? ""), at + 1];
    });
  }).concat([
    ["mrz", 3],
    ["mrt", 3],
  ]);
  const [month, other] = new Set(monthNames.filter(([name]) => name.startsWith(word)).map(([, number]) => number));
  return other ? undefined : month;
}

/** Gives `YYYY-MM-DD`, or an empty text for the year-1 day by which Homebox means none. */
export function readDay(text: string, order: DateOrder): string | undefined {
  if (text.length > 60) return undefined;
  if (!/\d/.test(text)) return parseDay(text);
  const plain = fold(text)
    .replace(/\s+/g, " ")
    .replace(TIME, "")
    .replace(WEEKDAY, "")
    .replace(/(?<=\d)(st|nd|rd|th|er)\b| (of|de)(?= )/g, "");
  // A spreadsheet's own count of days, from a cell that lost its format. These are 1954 to 2091.
  if (/^[2-6]\d{4}(\.\d+)?$/.test(plain)) return addDays(DAY_ZERO, Number.parseInt(plain, 10));
  const [, a = "", b = "", c = ""] = /^(\d{4})(\d\d)(\d\d)$/.exec(plain) ?? THREE_PARTS.exec(plain) ?? [];
  if (/^\D/.test(a)) return dayFrom(c, monthNamed(a), b);
  const middle = /^\D/.test(b) ? monthNamed(b) : Number(b);
  if (a.length === 4 || (order === "ymd" && c.length <= 2)) return dayFrom(a, middle, c);
  if (order === "dmy" || /^\D/.test(b)) return dayFrom(c, middle, a);
  return order === "mdy" ? dayFrom(c, Number(a), b) : undefined;
}

/** Gives `YYYY` or `YYYY-MM`, for a date that has no day. */
export function readYearOrMonth(text: string): string | undefined {
  const [, before, year, after] = /^(?:(\d\d?|\p{L}{3,})[-/., ]+)?(\d{4})(?:[-/.](\d\d?))?$/u.exec(fold(text)) ?? [];
  const month = before ?? after;
  if (!month) return year;
  return before && after ? undefined : parseDay(`${year}-${Number(month) || monthNamed(month)}-1`)?.slice(0, 7);
}

/** A year typed into a date cell is taken for a count of days, so 2019 shows as a day in 1905. */
export function yearTypedAs(day: string): string | undefined {
  const count = daysBetween(DAY_ZERO, day);
  return count >= 1900 && count <= 2100 ? String(count) : undefined;
}

function dayFrom(yearText: string, month: number | undefined, date: string): string | undefined {
  if (/^(000[01]|1)$/.test(yearText)) return "";
  if (!/^(\d\d|[12]\d{3})$/.test(yearText)) return undefined;
  const recent = 2000 + Number(yearText);
  const year = yearText.length === 4 ? yearText : recent - (recent > new Date().getFullYear() + YEARS_AHEAD ? 100 : 0);
  return parseDay(`${year}-${month}-${date}`);
}

export const DAYS: Notation<DateOrder, string> = {
  argument: "dateOrder",
  styles: ["dmy", "mdy"],
  read: readDay,
  words: { dmy: "day-first", mdy: "month-first", ymd: "year-first" },
};
