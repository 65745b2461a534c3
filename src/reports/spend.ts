import { type Grouping, groupsOf, type Heading } from "../inventory/grouping.ts";
import { spendOn, sumMoney } from "../inventory/money.ts";
import type { Thing } from "../inventory/thing.ts";

/** What was spent on one group. */
export interface Bucket extends Heading {
  total: number;
  count: number;
}

export const SHARING_RULE = "A thing with several tags is shared equally among them";

/**
 * Largest first, unless the groups have an order of their own. A thing in several groups is shared equally among them,
 * so the buckets always add up to the whole.
 */
export function bucketsOf(things: readonly Thing[], grouping: Grouping): Bucket[] {
  const shareOf = (thing: Thing): number =>
    spendOn(thing) / (grouping.overlaps ? grouping.headingsOf(thing).length : 1);
  const buckets = groupsOf(things, grouping).map(({ id, label, things: members }) => ({
    id,
    label,
    total: sumMoney(members.map(shareOf)),
    count: members.length,
  }));
  return grouping.scale ? buckets : buckets.sort((a, b) => b.total - a.total);
}

/** The first `maxBuckets`, and the rest as one. */
export function withOthers(buckets: Bucket[], maxBuckets: number): Bucket[] {
  const rest = buckets.slice(maxBuckets);
  if (rest.length < 2) return buckets;
  const count = rest.reduce((sum, bucket) => sum + bucket.count, 0);
  const total = sumMoney(rest.map((bucket) => bucket.total));
  return [...buckets.slice(0, maxBuckets), { id: "", label: `(${rest.length} others)`, total, count }];
}
