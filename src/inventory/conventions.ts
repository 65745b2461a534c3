import { localDay, type Period, parseDayRange, parsePeriod } from "../base/dates.ts";
import { plural } from "../base/text.ts";
import { fieldValues, LOST_FIELD, type Thing } from "./thing.ts";

/** Homebox has no loans, minimums or repeats. These custom fields hold them, and stay readable in its web app. */
export const CONVENTION_FIELDS = {
  lentTo: "Lent to",
  dueBack: "Due back",
  minStock: "Min stock",
  quantityBought: "Quantity bought",
  splitFrom: "Split from",
  macAddress: "MAC address",
  expires: "Expires",
  lost: LOST_FIELD,
  seen: "Last seen",
  replacementCost: "Replacement cost",
  usefulLife: "Useful life",
} as const;

/** What owners call `Expires` themselves. */
export const OTHER_EXPIRY_FIELDS = ["Expiry", "Expiry date", "Expiration date", "Best before", "Use by", "Drink by"];
const EXPIRY_FIELDS = [CONVENTION_FIELDS.expires, ...OTHER_EXPIRY_FIELDS];

/** As it was typed, which may be a year or a month: `parseDayRange` reads it. */
export function expiryText(thing: Thing): string {
  if (thing.fields.length === 0) return "";
  for (const name of EXPIRY_FIELDS) {
    const text = String(fieldValues(thing, name)[0] ?? "").trim();
    if (text) return text;
  }
  return "";
}

/** What expires in a month or a year lasts to its end. */
export function isExpired(thing: Thing): boolean {
  const range = parseDayRange(expiryText(thing));
  return range !== undefined && range[1] < localDay();
}

/** What `Lost` holds: how, and when. Today is added unless the words name a date. */
export function lossText(how: string): string {
  const words = /^(true|yes)$/i.test(how.trim()) ? "lost" : how.trim();
  return /\b(19|20)\d\d\b/.test(words) ? words : `${words}, ${localDay()}`;
}

export function conventionText(thing: Thing, convention: keyof typeof CONVENTION_FIELDS): string {
  return String(fieldValues(thing, CONVENTION_FIELDS[convention])[0] ?? "").trim();
}

export function isLent(thing: Thing): boolean {
  return conventionText(thing, "lentTo") !== "";
}

export function minStock(thing: Thing): number | undefined {
  return countIn(conventionText(thing, "minStock"));
}

/** A count as it may have been typed in Homebox: "1,000", "0,5", "2 boxes", "€1.299,50". */
export function countIn(typed: string): number | undefined {
  if (typed === "") return undefined;
  const text = typed.replace(/^(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3} )\s*/u, "").replace(/[\u00a0\u202f'’]/g, " ");
  const [european] = /^[1-9]\d{0,2}(?:(?:[. ]\d{3})+,\d+|(?:\.\d{3}){2,})/.exec(text) ?? [];
  if (european) return Number(european.replace(/[. ]/g, "").replace(",", "."));
  const isGrouped = /^[1-9]\d{0,2}([, ]\d{3})+(?!\d)/.test(text);
  const count = Number.parseFloat(isGrouped ? text.replace(/[, ]/g, "") : text.replace(",", "."));
  return Number.isNaN(count) ? undefined : count;
}

export function isLow(thing: Thing): boolean {
  return thing.quantity < (minStock(thing) ?? Number.NEGATIVE_INFINITY);
}

const REPEAT_LINE = /^[ \t]*Repeats (.+?)\.?[ \t\r]*$/gim;

/** The period in a maintenance entry's "Repeats every 6 months" line. */
export function repeatOf(description: string): Period | undefined {
  return [...description.matchAll(REPEAT_LINE)].map(([, words = ""]) => parsePeriod(words)).find(Boolean);
}

/** The description with its repeat line set, or without one. */
export function withRepeat(description: string, period: Period | undefined): string {
  const rest = description.replace(REPEAT_LINE, (line, words: string) => (parsePeriod(words) ? "" : line)).trim();
  return [rest, period && `Repeats every ${plural(period.count, period.unit)}`].filter(Boolean).join("\n");
}

/** Said in place of "nothing is low", which nobody can know then. */
export const NO_MINIMUMS = "no minimums recorded. To set one: items_edit set={minStock}";

export function hasMinimums(things: readonly Thing[]): boolean {
  return things.some((thing) => minStock(thing) !== undefined);
}
