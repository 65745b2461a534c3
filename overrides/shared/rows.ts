import { clip, oneLine } from "../../src/base/text.ts";
import { conventionText, isLent, isLow, minStock } from "../../src/inventory/conventions.ts";
import type { Key } from "../../src/inventory/fields.ts";
import { formatMoney, formatPrice } from "../../src/inventory/money.ts";
import { statusOf } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { MAX_REPLY_BYTES } from "./capped-json.ts";

/** One line of a listing: id, name and path, then only what there is to say. */
export function rowOf(thing: Thing, snapshot: Snapshot, columns: Key[] = [], remarks: string[] = []): string {
  const cells = columns.flatMap(({ name, customField, display }) => {
    // The row already gives the price, the sale and the loss.
    const value = ["price", "sold", "lost"].includes(name) ? "" : display(thing, snapshot);
    return value === "" ? [] : [`${customField ?? name}: ${clip(value, 300)}`];
  });
  const status = statusOf(thing).map((word) => {
    if (word === "lost") return `lost (${clip(conventionText(thing, "lost"), 100)})`;
    return word === "sold" ? saleOf(thing, snapshot.currency) : word;
  });
  const parts = [
    snapshot.label(thing),
    amountOf(thing, snapshot.currency),
    ...status,
    ...stateOf(thing),
    ...cells,
    ...remarks,
  ];
  return oneLine([...new Set(parts)].filter(Boolean).join(" | "));
}

function amountOf({ isPlace, quantity, purchasePrice }: Thing, currency: string): string {
  const price = purchasePrice === 0 ? "" : formatPrice(purchasePrice, currency);
  if (isPlace || quantity === 1) return price;
  return price ? `${quantity} × ${price}` : `qty ${quantity}`;
}

/** Else the purchase price beside it would read as the sale's. */
function saleOf({ soldPrice, soldDate }: Thing, currency: string): string {
  return `sold${soldPrice > 0 ? ` for ${formatMoney(soldPrice, currency)}` : ""}${soldDate && ` on ${soldDate}`}`;
}

/** Whoever asks where a thing is needs to know that it is lent. */
function stateOf(thing: Thing): string[] {
  if (thing.fields.length === 0) return [];
  const due = conventionText(thing, "dueBack");
  return [
    isLent(thing) ? `lent to ${conventionText(thing, "lentTo")}${due && `, due ${due}`}` : "",
    isLow(thing) ? `low: ${thing.quantity} of min ${minStock(thing)}` : "",
  ];
}

/** As many whole rows as fit. */
export function rowsThatFit(rows: Iterable<string>, bytes = MAX_REPLY_BYTES): string[] {
  const kept: string[] = [];
  let left = bytes;
  for (const row of rows) {
    left -= Buffer.byteLength(row) + 1;
    if (left < 0) break;
    kept.push(row);
  }
  return kept;
}
