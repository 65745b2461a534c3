import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import { countIn } from "../inventory/conventions.ts";
import { keyOrCustomField } from "../inventory/fields.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

/** One amount, with at most a currency beside it and a remark in brackets. "4k" and "800-1000" would be misread. */
const AMOUNT = /^(?:[A-Z]{0,2}\p{Sc}\s?|[A-Z]{3} )?\d[\d.,'’\s]*(?:\p{Sc}|[A-Z]{3})?\s*(?:\(.*\))?$/u;

/** The owner's own values, per unit. */
export interface Appraisals {
  field: string;
  amounts: Map<Thing, number>;
}

/** Copies in which an appraisal stands in place of the price. */
export function atAppraisedValue(things: readonly Thing[], appraisals?: Appraisals): Thing[] {
  return things.map((thing) => ({ ...thing, purchasePrice: appraisals?.amounts.get(thing) ?? thing.purchasePrice }));
}

export function appraisalsIn(valueField: string, items: readonly Thing[], snapshot: Snapshot): Appraisals {
  const key = keyOrCustomField(valueField, snapshot);
  if (!key.customField && !key.isPerUnit) {
    throw new Failure(`valueField takes a custom field that holds what one unit is worth, not ${quote(valueField)}.`);
  }
  const field = key.customField ?? key.name;
  const amounts = new Map<Thing, number>();
  for (const item of items) {
    const text = key.display(item, snapshot).trim();
    if (text === "") continue;
    const amount = AMOUNT.test(text) ? countIn(text) : undefined;
    const code = /^[^(]*?([A-Z]{3})/.exec(text)?.[1] ?? snapshot.currency;
    if (amount === undefined || code !== snapshot.currency) {
      throw new Failure(
        `${quote(field)} of ${quote(item.name)} is ${quote(text)}, which is not one amount in ${snapshot.currency}. No file was written.`,
      );
    }
    amounts.set(item, amount);
  }
  return { field, amounts };
}
