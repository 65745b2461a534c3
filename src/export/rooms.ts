import { groupingBy, groupsOf } from "../inventory/grouping.ts";
import { costOf, sumMoney, type Worth } from "../inventory/money.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

export interface Room {
  name: string;
  items: Thing[];
  worth: Worth;
  /** The part of the worth that is marked insured. */
  insured: number;
}

/** A report totals all that it lists, so what is sold, lost or archived counts when it was asked for. */
export function roomOf(name: string, items: Thing[]): Room {
  const unpriced = items.filter((item) => item.purchasePrice === 0).length;
  const worth = { count: items.length, total: sumMoney(items.map(costOf)), unpriced };
  return { name, items, worth, insured: sumMoney(items.filter((item) => item.insured).map(costOf)) };
}

/** The items by room, in the order given, with those in no place last. */
export function byRoom(items: readonly Thing[], snapshot: Snapshot): Room[] {
  return groupsOf(items, groupingBy("room", snapshot)).map(({ label, things }) => roomOf(label, things));
}
