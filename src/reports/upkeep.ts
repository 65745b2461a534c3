/** What maintenance cost, for the same things and days as a question about spending. */
import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { findKey } from "../inventory/fields.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import { compile } from "../inventory/where/filter.ts";
import type { Expression } from "../inventory/where/syntax.ts";

export interface Payment {
  thing: Thing;
  day: string;
  cost: number;
}

/** The completed tasks with a cost. In the filter, `bought` stands for the day on which a task was done. */
export function paymentsFor(entries: MaintenanceEntryWithDetails[], where: Expression, snapshot: Snapshot): Payment[] {
  const payments = entries.flatMap(({ itemID, completedDate, cost }) => {
    const thing = snapshot.things.get(itemID);
    return thing && completedDate && Number(cost) ? { thing, day: completedDate, cost: Number(cost) } : [];
  });
  return payments.filter(paymentTest(where, snapshot));
}

/** The thing as if it had been bought on the day of the payment, to filter and group by that day. */
export function datedThing({ thing, day }: Payment): Thing {
  return { ...thing, purchaseDate: day };
}

function paymentTest(where: Expression, snapshot: Snapshot): (payment: Payment) => boolean {
  if (where.kind === "term") {
    const { matches } = compile(where, snapshot);
    const isDate = findKey(where.key)?.name === "bought";
    return (payment) => matches(isDate ? datedThing(payment) : payment.thing);
  }
  if (where.kind === "not") {
    const test = paymentTest(where.part, snapshot);
    return (payment) => !test(payment);
  }
  const tests = where.parts.map((part) => paymentTest(part, snapshot));
  if (where.kind === "or") return (payment) => tests.some((test) => test(payment));
  return (payment) => tests.every((test) => test(payment));
}
