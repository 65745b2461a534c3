/** The counts and totals that head a search's reply, and each of its groups. */
import { groupBy } from "../../src/base/groups.ts";
import { plural } from "../../src/base/text.ts";
import { costOf, describeWorth, formatMoney, sumMoney, worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isLost, isOwned, type Thing } from "../../src/inventory/thing.ts";
import type { Sum } from "../../src/inventory/totals.ts";
import { replacementOf, usefulLifeOf } from "../../src/inventory/valuation.ts";

/** The count and worth of the things. What is no longer owned is counted apart. */
export function summaryOf(things: readonly Thing[], currency: string): string {
  const worth = worthOf(things);
  const owned = `${plural(worth.count, "item")}, ${describeWorth(worth, currency)}`;
  if (worth.count === things.length) return owned;
  const places = things.filter((thing) => thing.isPlace).length;
  const gone = groupBy(
    things.filter((thing) => !thing.isPlace && !isOwned(thing)),
    (thing) => (isLost(thing) ? "lost item" : "sold or archived item"),
  );
  return [
    worth.count > 0 && owned,
    ...[...gone].map(([noun, items]) => `${plural(items.length, noun)}, ${costAndSales(items, currency)}`),
    places > 0 && plural(places, "place"),
  ]
    .filter(Boolean)
    .join("; ");
}

/** A gain or loss is only worked out over the things that have both prices. */
function costAndSales(things: Thing[], currency: string): string {
  const money = (amount: number): string => `${formatMoney(amount, currency)} ${currency}`;
  const costs = (some: Thing[]): number => sumMoney(some.map(costOf));
  const sales = (some: Thing[]): number => sumMoney(some.map(({ soldPrice }) => soldPrice));
  const unpriced = things.filter(({ purchasePrice }) => !purchasePrice).length;
  const cost = `bought for ${money(costs(things))}${unpriced > 0 ? ` (${unpriced} with no price)` : ""}`;
  if (sales(things) === 0) return cost;
  const both = things.filter(({ purchasePrice, soldPrice }) => purchasePrice && soldPrice);
  const gain = sales(both) - costs(both);
  const outcome = `a ${gain < 0 ? "loss" : "gain"} of ${money(Math.abs(gain))}`;
  const whole = `${cost}, with sales of ${money(sales(things))}`;
  if (both.length === things.length) return `${whole}, ${outcome}`;
  if (both.length === 0) return `${whole}; none has both prices, so there is no gain or loss to give`;
  return `${whole}; the ${both.length} with both prices cost ${money(costs(both))} and made ${money(sales(both))}, ${outcome}`;
}

/** As in "Volume: total 12.5 l, average 2.5 l (3 with none)". */
export function describeSum(sum: Sum, things: readonly Thing[], currency: string): string {
  const { key, unit } = sum;
  const name = key.name === "value" ? "estimated value" : (key.customField ?? key.name);
  const total = sum.of(things);
  if (total.count === 0) return `${name}: none recorded`;
  const amount = (value: number): string =>
    key.type === "money" ? `${formatMoney(value, currency)} ${currency}` : `${Number(value.toFixed(4))} ${unit}`.trim();
  // Whether a custom field describes one unit or the whole stack, only its owner knows.
  const isUnclear = key.type === "text" && amount(total.sumOverUnits) !== amount(total.sum);
  const parts = [
    `total ${amount(total.sum)}${isUnclear ? ` (${amount(total.sumOverUnits)} if times quantity)` : ""}`,
    `average ${amount(key.type === "money" || Math.abs(total.average) < 1 ? total.average : Number(total.average.toFixed(2)))}${key.isPerUnit ? " a unit" : ""}`,
  ];
  const missing = things.length - total.count;
  return `${name}: ${parts.join(", ")}${missing > 0 ? ` (${missing} with no number)` : ""}`;
}

/** Else an estimate that is only the prices added up would pass for a depreciated one. */
export function undepreciatedNote(things: readonly Thing[], snapshot: Snapshot): string[] {
  const whole = things.filter(
    (thing) => replacementOf(thing) > 0 && !(thing.purchaseDate && usefulLifeOf(thing, snapshot)),
  );
  return whole.length > 0 ? [`${whole.length} count at full cost, for lack of a usefulLife or a purchase date.`] : [];
}
