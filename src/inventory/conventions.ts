import { type Period, parsePeriod } from "../base/dates.ts";
import { plural } from "../base/text.ts";
import { fieldValues, type Thing } from "./thing.ts";

/** Homebox has no loans, minimums or repeats. These custom fields hold them, and stay readable in its web app. */
export const CONVENTION_FIELDS = {
  lentTo: "Lent to",
  dueBack: "Due back",
  minStock: "Min stock",
  quantityBought: "Quantity bought",
  splitFrom: "Split from",
  macAddress: "MAC address",
} as const;

export function conventionText(thing: Thing, convention: keyof typeof CONVENTION_FIELDS): string {
  return String(fieldValues(thing, CONVENTION_FIELDS[convention])[0] ?? "").trim();
}

export function isLent(thing: Thing): boolean {
  return conventionText(thing, "lentTo") !== "";
}

export function minStock(thing: Thing): number | undefined {
  return countIn(conventionText(thing, "minStock"));
}

/** A count as it may have been typed in Homebox: "1,000", "0,5", "2 boxes". */
export function countIn(text: string): number | undefined {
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
