import { addDays, addPeriod, localDay, parseDayRange, parsePeriod } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/** The instant that `since` names. A day begins at midnight in the server's time zone. */
export function startOf(since: string): number {
  const words = since.trim().toLowerCase();
  const [, hours] = /^-?(\d{1,4}) ?h(?:ours?)?(?: ago)?$/.exec(words) ?? [];
  if (hours) return Date.now() - Number(hours) * 3_600_000;
  const day = firstDayOf(words);
  const hasTime = /^\d{4}-\d\d-\d\d[t ]\d\d:/.test(words);
  const start = day ? Date.parse(hasTime ? words.toUpperCase().replace(" ", "T") : `${day}T00:00`) : Number.NaN;
  if (Number.isNaN(start))
    throw new Failure(`since takes a day as YYYY-MM-DD, or a period such as "7 days", not ${quote(since)}.`);
  if (start > Date.now()) throw new Failure(`since is in the future: today is ${localDay()}.`);
  return start;
}

function firstDayOf(words: string): string | undefined {
  const today = localDay();
  if (words === "yesterday") return addDays(today, -1);
  if (words === "this month") return `${today.slice(0, 7)}-01`;
  if (words === "this year") return `${today.slice(0, 4)}-01-01`;
  const weekday = WEEKDAYS.indexOf(words === "this week" ? "monday" : words);
  if (weekday >= 0) return addDays(today, -((new Date(today).getUTCDay() + 6 - weekday) % 7));
  const period = parsePeriod(words.replace(/^(today)?-|^(the )?(last|past) | ago$/g, ""));
  return period ? addPeriod(today, { ...period, count: -period.count }) : parseDayRange(words)?.[0];
}
