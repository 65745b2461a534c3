/** Adds up any numeric key or custom field. */
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import { type Key, keyOrCustomField } from "./fields.ts";
import { measureIn, scaleOf } from "./measures.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Thing } from "./thing.ts";

export interface Total {
  /** A price per unit counts once for each unit. Anything else counts once for each record. */
  sum: number;
  average: number;
  /** The sum with each value multiplied by its thing's quantity. */
  sumOverUnits: number;
  /** The records that have a value. */
  count: number;
}

export interface Sum {
  key: Key;
  /** What is written beside the numbers of a custom field, such as "kg". */
  unit: string;
  of(things: readonly Thing[]): Total;
}

/** Refuses what cannot be added up over `things`: text, or a field in units that do not convert. */
export function sumOf(word: string, things: readonly Thing[], snapshot: Snapshot): Sum {
  const key = keyOrCustomField(word, snapshot);
  if (key.type === "number" || key.type === "money") {
    const amountOf = (thing: Thing): number | undefined => {
      const value = key.read(thing, snapshot) as number | undefined;
      // Homebox stores a missing price as 0.
      return value === 0 && key.type === "money" ? undefined : value;
    };
    return { key, unit: key.name === "age" ? "years" : "", of: (some) => totalOf(some, amountOf, key.isPerUnit) };
  }
  if (!key.customField || key.type !== "text") {
    throw new Failure(`sum takes a number, such as worth, quantity, age or a custom field, and ${key.name} is none.`);
  }
  const texts = things.map((thing) => key.display(thing, snapshot));
  const example = texts.find(Boolean);
  if (example && !texts.some(measureIn))
    throw new Failure(`${quote(key.customField)} holds no numbers to add up, but text such as ${quote(example)}.`);
  const { unit, amountIn } = scaleOf(key.customField, texts);
  const amountOf = (thing: Thing): number | undefined => amountIn(key.display(thing, snapshot));
  return { key, unit, of: (some) => totalOf(some, amountOf) };
}

function totalOf(things: readonly Thing[], amountOf: (thing: Thing) => number | undefined, isPerUnit = false): Total {
  let count = 0;
  let units = 0;
  let sumOverRecords = 0;
  let sumOverUnits = 0;
  for (const thing of things) {
    const amount = amountOf(thing);
    if (amount === undefined) continue;
    count++;
    units += thing.quantity;
    sumOverRecords += amount;
    sumOverUnits += amount * thing.quantity;
  }
  const sum = isPerUnit ? sumOverUnits : sumOverRecords;
  return { sum, average: sum / ((isPerUnit ? units : count) || 1), sumOverUnits, count };
}
