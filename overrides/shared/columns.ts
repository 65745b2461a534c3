import { groupBy } from "../../src/base/groups.ts";
import { type Key, keyOrCustomField } from "../../src/inventory/fields.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";

let collator: Intl.Collator | undefined;

/** In the order a person expects: "Shelf 2" before "Shelf 10". */
export function compareText(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return a === b ? 0 : collator.compare(a, b);
}

/** Reads `price`, `-price` or `price desc`. */
export function parseOrder(order: string): { name: string; isDescending: boolean } {
  const [, minus, name = "", direction] = /^([-+]?)(.*?)(?:[\s:_-](asc|desc)(?:ending)?)?$/is.exec(order.trim()) ?? [];
  return { name, isDescending: minus === "-" || direction?.toLowerCase() === "desc" };
}

/** Things with no value come last, in either direction. */
export function sorted(things: readonly Thing[], order: string, snapshot: Snapshot): Thing[] {
  return firstSorted(things, things.length, order, snapshot);
}

/** The first `count` of `sorted`. For a few of many, most things cost one comparison. */
export function firstSorted(things: readonly Thing[], count: number, order: string, snapshot: Snapshot): Thing[] {
  const { name, isDescending } = parseOrder(order);
  const sign = isDescending ? -1 : 1;
  const key = keyOrCustomField(name, snapshot);
  const compare = ({ value: a }: Ranked, { value: b }: Ranked): number => {
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : compareText(String(a), String(b)));
  };
  let best: Ranked[] = [];
  let last: Ranked | undefined;
  for (const thing of count > 0 ? things : []) {
    const ranked = { thing, value: sortValue(key, thing, snapshot) };
    if (last && compare(ranked, last) >= 0) continue;
    if (best.push(ranked) < 2 * count) continue;
    best = best.sort(compare).slice(0, count);
    last = best.at(-1);
  }
  return best
    .sort(compare)
    .slice(0, count)
    .map(({ thing }) => thing);
}

interface Ranked {
  thing: Thing;
  value: string | number;
}

function sortValue(key: Key, thing: Thing, snapshot: Snapshot): string | number {
  if (key.sortBy) return key.sortBy(thing, snapshot);
  const value = key.read(thing, snapshot) ?? "";
  if (key.type === "money" && value === 0) return "";
  return typeof value === "number" || typeof value === "string" ? value : key.display(thing, snapshot);
}

/** Place by place, and by name within each. Stops once it has at least `count` rows. */
export function firstByPlace(things: readonly Thing[], count: number, snapshot: Snapshot): Thing[] {
  if (count === 0) return [];
  const places = [...groupBy(things, (thing) => snapshot.path(thing))].sort(([a], [b]) => compareText(a, b));
  const rows: Thing[] = [];
  for (const [, inPlace] of places) {
    if (rows.length >= count) break;
    for (const thing of inPlace.sort((a, b) => compareText(a.name, b.name))) rows.push(thing);
  }
  return rows;
}
