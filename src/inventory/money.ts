import { memoize } from "../base/memoize.ts";
import { conventionText, countIn } from "./conventions.ts";
import { isOwned, type Thing } from "./thing.ts";

/** Sums are kept in whole ten-thousandths, where floating point is exact. */
const UNITS = 10_000;
const MAX_PRICE_DECIMALS = 6;

export function sumMoney(amounts: Iterable<number>): number {
  let units = 0;
  for (const amount of amounts) units += Math.round(amount * UNITS);
  return units / UNITS;
}

/** How many decimals a currency has: none for yen, three for dinars. */
export const decimalsOf = memoize((currency): number => {
  if (!/^[A-Z]{3}$/i.test(currency)) return 2;
  return new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2;
});

/** With the currency's decimals, halves rounded up, and no thousands separator for a reader to misread. */
export function formatMoney(amount: number, currency = ""): string {
  const decimals = decimalsOf(currency);
  const scale = 10 ** decimals;
  return (Math.round(Math.round(amount * UNITS) / (UNITS / scale)) / scale).toFixed(decimals);
}

/** A unit price keeps the further decimals that it needs: a screw may cost 0.035. */
export function formatPrice(price: number, currency: string): string {
  const exact = Number(price.toFixed(MAX_PRICE_DECIMALS));
  const rounded = formatMoney(price, currency);
  return Number(rounded) === exact ? rounded : String(exact);
}

/** The price is per unit. */
export function costOf(thing: Thing): number {
  return thing.purchasePrice * thing.quantity;
}

/** What was paid, also for the units that have since been used up. */
export function spendOn(thing: Thing): number {
  return thing.purchasePrice * Math.max(thing.quantity, countIn(conventionText(thing, "quantityBought")) ?? 0);
}

export interface Worth {
  /** Records, not units. */
  count: number;
  total: number;
  unpriced: number;
}

/** Over those of the things that are still owned. */
export function worthOf(things: readonly Thing[]): Worth {
  let count = 0;
  let units = 0;
  let unpriced = 0;
  for (const thing of things) {
    if (!isOwned(thing)) continue;
    count++;
    units += Math.round(costOf(thing) * UNITS);
    if (thing.purchasePrice === 0) unpriced++;
  }
  return { count, total: units / UNITS, unpriced };
}

export function describeWorth({ total, unpriced }: Worth, currency: string): string {
  return `worth ${formatMoney(total, currency)} ${currency}${unpriced > 0 ? ` (${unpriced} with no price)` : ""}`;
}
