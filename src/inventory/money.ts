import { isOwned, type Thing } from "./thing.ts";

/** Sums are kept in whole ten-thousandths, where floating point is exact. */
const UNITS = 10_000;

export function sumMoney(amounts: Iterable<number>): number {
  let units = 0;
  for (const amount of amounts) units += Math.round(amount * UNITS);
  return units / UNITS;
}

/** Two decimals, halves rounded up, and no thousands separator for a reader to misread. */
export function formatMoney(amount: number): string {
  return (Math.round(Math.round(amount * UNITS) / (UNITS / 100)) / 100).toFixed(2);
}

/** The price is per unit. */
export function costOf(thing: Thing): number {
  return thing.purchasePrice * thing.quantity;
}

export interface Worth {
  /** Records, not units. */
  count: number;
  total: number;
  unpriced: number;
}

/** Over those of the things that are still owned. */
export function worthOf(things: readonly Thing[]): Worth {
  const owned = things.filter(isOwned);
  const unpriced = owned.reduce((count, thing) => count + (thing.purchasePrice === 0 ? 1 : 0), 0);
  return { count: owned.length, total: sumMoney(owned.map(costOf)), unpriced };
}

export function describeWorth({ total, unpriced }: Worth, currency: string): string {
  return `worth ${formatMoney(total)} ${currency}${unpriced > 0 ? ` (${unpriced} with no price)` : ""}`;
}
