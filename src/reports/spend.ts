import { nameKey } from "../base/text.ts";
import { costOf, sumMoney } from "../inventory/money.ts";
import { NO_PLACE, type Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

export type Dimension = "vendor" | "room" | "place" | "tag" | "month" | "year";

export interface Bucket {
  /** Empty for the things that have no vendor, place, tag or date. */
  key: string;
  label: string;
  total: number;
  count: number;
}

type Group = [key: string, label: string];

const NO_DATE = "(no date)";

function placeGroup(place: Thing | undefined, snapshot: Snapshot): Group[] {
  return [place ? [place.id, snapshot.fullPath(place)] : ["", NO_PLACE]];
}

const GROUPS: Record<Dimension, (thing: Thing, snapshot: Snapshot) => Group[]> = {
  vendor: ({ purchaseFrom }) => [[nameKey(purchaseFrom), purchaseFrom.trim() || "(unknown vendor)"]],
  room: (thing, snapshot) => placeGroup(snapshot.room(thing), snapshot),
  place: (thing, snapshot) =>
    placeGroup(
      snapshot.ancestors(thing).find((above) => above.isPlace),
      snapshot,
    ),
  tag(thing, snapshot) {
    const tags = snapshot.tagsOf(thing);
    return tags.length > 0 ? tags.map((tag): Group => [tag.id, snapshot.tagPath(tag)]) : [["", "(no tag)"]];
  },
  month: ({ purchaseDate }) => [[purchaseDate.slice(0, 7), purchaseDate.slice(0, 7) || NO_DATE]],
  year: ({ purchaseDate }) => [[purchaseDate.slice(0, 4), purchaseDate.slice(0, 4) || NO_DATE]],
};

export function isOverTime(dimension: Dimension): boolean {
  return dimension === "month" || dimension === "year";
}

/**
 * Largest first, or in order of time with the undated last. A thing with several tags is shared equally among them,
 * so the buckets always add up to the whole.
 */
export function bucketsOf(things: readonly Thing[], dimension: Dimension, snapshot: Snapshot): Bucket[] {
  const found = new Map<string, { label: string; amounts: number[] }>();
  for (const thing of things) {
    const groups = GROUPS[dimension](thing, snapshot);
    for (const [key, label] of groups) {
      if (!found.has(key)) found.set(key, { label, amounts: [] });
      found.get(key)?.amounts.push(costOf(thing) / groups.length);
    }
  }
  return [...found]
    .map(([key, { label, amounts }]) => ({ key, label, total: sumMoney(amounts), count: amounts.length }))
    .sort((a, b) => (isOverTime(dimension) ? chronologically(a.key, b.key) : b.total - a.total));
}

/** The empty key, of things with no date, comes last. */
function chronologically(a: string, b: string): number {
  if (a === "") return 1;
  return b === "" || a < b ? -1 : 1;
}

/** The first `maxBuckets`, and the rest as one. */
export function withOthers(buckets: Bucket[], maxBuckets: number): Bucket[] {
  const rest = buckets.slice(maxBuckets);
  if (rest.length < 2) return buckets;
  const count = rest.reduce((sum, bucket) => sum + bucket.count, 0);
  const total = sumMoney(rest.map((bucket) => bucket.total));
  return [...buckets.slice(0, maxBuckets), { key: "", label: `(${rest.length} others)`, total, count }];
}
