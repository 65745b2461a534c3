/** What a thing would cost to replace, and an estimate of what it is worth now. Amounts are per unit. */
import { daysBetween, daysSince, type Period, parseDayRange, parsePeriod } from "../base/dates.ts";
import type { Tag } from "./contents.ts";
import { conventionText, countIn } from "./conventions.ts";
import { sumMoney } from "./money.ts";
import type { Snapshot } from "./snapshot.ts";
import { isLost, type Thing } from "./thing.ts";

/** The share of its cost that a thing keeps however old it is. */
const RESIDUAL = 0.1;
const UNITS_PER_YEAR: Record<Period["unit"], number> = { day: 365.25, week: 365.25 / 7, month: 12, year: 1 };
const LIFE_IN_DESCRIPTION = /useful life\W{0,3}(?:of |is )?([\w.,]+[ -]?(?:year|month|week|day|yr))/i;

/** Years since the purchase, to two decimals. A lost thing stops ageing, since a claim values it as it was then. */
export function ageInYears(thing: Thing): number | undefined {
  if (!thing.purchaseDate) return undefined;
  const lostOn = isLost(thing) && dayOfLoss(thing);
  const days = lostOn ? daysBetween(thing.purchaseDate, lostOn) : daysSince(thing.purchaseDate);
  return Math.max(0, Math.round((100 * days) / UNITS_PER_YEAR.day) / 100);
}

/** The date among the words of `Lost`. Of a month it is the first day, and a bare year is too rough to count. */
function dayOfLoss(thing: Thing): string | undefined {
  const words = conventionText(thing, "lost").match(/[^\s,;()]+/g) ?? [];
  const phrases = [3, 2, 1].flatMap((count) => words.map((_, at) => words.slice(at, at + count).join(" ")));
  const ranges = phrases.filter((phrase) => !/^\d{4}$|today/i.test(phrase)).map(parseDayRange);
  return ranges.find(Boolean)?.[0];
}

/** The replacement cost, or else the purchase price. */
export function replacementOf(thing: Thing): number {
  return countIn(conventionText(thing, "replacementCost")) ?? thing.purchasePrice;
}

/** The replacement cost, less straight-line depreciation if there is a useful life and a purchase date. */
export function estimatedValue(thing: Thing, snapshot: Snapshot): number {
  const cost = replacementOf(thing);
  const life = cost && thing.purchaseDate ? usefulLifeOf(thing, snapshot) : undefined;
  const age = life && ageInYears(thing);
  if (!life || !age) return cost;
  return sumMoney([cost * Math.max(RESIDUAL, 1 - age / life)]);
}

/** In years: the thing's own, or else the shortest that its tags give. */
export function usefulLifeOf(thing: Thing, snapshot: Snapshot): number | undefined {
  const own = yearsIn(conventionText(thing, "usefulLife"));
  if (own) return own;
  const lives = snapshot
    .tagsOf(thing)
    .map((tag) => lifeOfTag(tag, snapshot))
    .filter((life) => life !== undefined);
  return lives.length > 0 ? Math.min(...lives) : undefined;
}

/** A change to any tag replaces them all, so what is kept here cannot go stale. */
const livesOfTags = new WeakMap<Tag, number | undefined>();

/** A tag with no life of its own has that of the tag above it. */
function lifeOfTag(tag: Tag, snapshot: Snapshot): number | undefined {
  if (!livesOfTags.has(tag)) {
    const lives = [tag, ...snapshot.tagAncestors(tag)].map(({ description }) =>
      yearsIn(LIFE_IN_DESCRIPTION.exec(description)?.[1] ?? ""),
    );
    livesOfTags.set(tag, lives.find(Boolean));
  }
  return livesOfTags.get(tag);
}

/** Reads "8 years", "18 months" or "2.5". */
export function yearsIn(text: string): number | undefined {
  if (text === "") return undefined;
  if (/^\d+([.,]\d+)?\s*(y|yrs?|years?)?$/i.test(text)) return countIn(text) || undefined;
  const period = parsePeriod(text);
  return period && period.count / UNITS_PER_YEAR[period.unit];
}
