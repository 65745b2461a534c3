import { groupBy } from "../base/groups.ts";
import { type Worth, worthOf } from "../inventory/money.ts";
import { NO_PLACE, type Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

export interface Room {
  name: string;
  items: Thing[];
  worth: Worth;
  /** The part of the worth that is marked insured. */
  insured: number;
}

export function roomOf(name: string, items: Thing[]): Room {
  return { name, items, worth: worthOf(items), insured: worthOf(items.filter((item) => item.insured)).total };
}

/** The items by top-level place, in the order given, with those in no place last. */
export function byRoom(items: readonly Thing[], snapshot: Snapshot): Room[] {
  return [...groupBy(items, (item) => snapshot.room(item))]
    .sort(([a], [b]) => Number(!a) - Number(!b))
    .map(([room, inside]) => roomOf(room?.name ?? NO_PLACE, inside));
}
