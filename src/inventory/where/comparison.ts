/** Compares two numbers of one thing, as in `field.Appraised:<price`. */
import { findKey, type Key, keyOrCustomField } from "../fields.ts";
import { scaleOf } from "../measures.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "./syntax.ts";
import type { Test } from "./values.ts";

const ORDERS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Whether what follows `<` or `>` is a numeric key or a custom field, rather than a number or a date. */
export function namesAKey({ operator, text }: Value): boolean {
  return operator in ORDERS && (/^fields?\./i.test(text) || isNumeric(findKey(text)));
}

export function isNumeric(key: Key | undefined): boolean {
  return key?.type === "number" || key?.type === "money";
}

/** A thing that lacks either number does not match. */
export function comparisonTest(key: Key, { operator, text }: Value, snapshot: Snapshot): Test<Thing> {
  const other = keyOrCustomField(text, snapshot);
  const fields = [key, other].filter((side) => !isNumeric(side));
  const texts = fields.flatMap(({ display }) => snapshot.all.map((thing) => display(thing, snapshot)));
  const { amountIn } = scaleOf(fields[0]?.name ?? "", texts);
  const amountOf = (side: Key, thing: Thing): number | undefined => {
    if (!isNumeric(side)) return amountIn(side.display(thing, snapshot));
    const amount = side.read(thing, snapshot) as number | undefined;
    // Homebox stores a missing price as 0.
    return amount === 0 && side.type === "money" ? undefined : amount;
  };
  return (thing) => {
    const [a, b] = [amountOf(key, thing), amountOf(other, thing)];
    return a !== undefined && b !== undefined && ORDERS[operator]?.(a, b) === true;
  };
}
