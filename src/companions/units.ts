import { groupBy } from "../inventory/snapshot.ts";

export function rounded(value: number, decimals = 1): number {
  return Number(value.toFixed(decimals));
}

export function megabytes(bytes: number | undefined): number | undefined {
  return bytes === undefined ? undefined : rounded(bytes / 1e6);
}

/** How many entries give each value. */
export function tally<T>(entries: T[], keyOf: (entry: T) => string): Record<string, number> {
  return Object.fromEntries([...groupBy(entries, keyOf)].map(([key, same]) => [key, same.length]));
}
