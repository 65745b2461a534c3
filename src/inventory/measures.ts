/** Numbers in custom fields as people type them: "750", "2,5 kg", "$1,200". */
import { Failure } from "../base/failure.ts";
import { memoize } from "../base/memoize.ts";
import { quote } from "../base/text.ts";
import { countIn } from "./conventions.ts";
import { unitOf } from "./units.ts";

export interface Measure {
  amount: number;
  /** Empty for a bare number. */
  unit: string;
}

const NUMBER = String.raw`-?(?:[1-9]\d{0,2}(?:[,. '’\u00a0\u202f]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?|\.\d+)`;
const MEASURE = new RegExp(
  String.raw`^([A-Z]{0,2}\p{Sc}|[A-Z]{3} )? ?(${NUMBER}) ?([^\d.,/-][^\d]{0,19}|m[23])?$`,
  "u",
);

/** Nothing for text that is more than one number and its unit, such as a date, "2 x 4" or "1/2". */
export const measureIn = memoize((text): Measure | undefined => {
  const [, before, digits, after] = MEASURE.exec(text.trim()) ?? [];
  const amount = digits === undefined ? undefined : countIn(digits.replace("-", ""));
  if (amount === undefined || (before && after)) return undefined;
  return { amount: digits?.startsWith("-") ? -amount : amount, unit: (before ?? after ?? "").trim() };
});

/** Reads all the values of a field in one unit. */
export interface Scale {
  unit: string;
  amountIn(text: string): number | undefined;
}

/** Converts to the largest unit among the texts. Refuses those that have no common one, such as 2 kg and 1.5 l. */
export function scaleOf(field: string, texts: Iterable<string>): Scale {
  const { scale, clash } = compareUnits(texts);
  if (!clash) return scale;
  throw new Failure(
    `${quote(field)} is in several units, and ${clash.map((text) => quote(text)).join(" cannot be converted to ")}. ` +
      `Give each number a unit of the same kind. groupBy=${quote(`field.${field}`)} lists the values.`,
  );
}

/** For sorting, which must give some order even to values that do not compare. */
export function looseScaleOf(texts: Iterable<string>): Scale {
  return compareUnits(texts).scale;
}

function compareUnits(texts: Iterable<string>): { scale: Scale; clash?: string[] } {
  const examples = new Map([...new Set(texts)].map((text) => [measureIn(text)?.unit, text]));
  const units = [...examples]
    .flatMap(([unit, text]) => (unit ? { unit, text, ...unitOf(unit) } : []))
    .sort((a, b) => b.size - a.size);
  const [largest] = units;
  if (!largest) return { scale: { unit: "", amountIn: (text) => measureIn(text)?.amount } };
  const factors = new Map(units.map(({ unit, size }) => [unit, size / largest.size]));
  const amountIn = (text: string): number | undefined => {
    const measure = measureIn(text);
    const factor = factors.get(measure?.unit ?? "") ?? 1;
    // Rounded, so that 12 in is exactly 1 ft.
    return measure && (factor === 1 ? measure.amount : Number((measure.amount * factor).toPrecision(12)));
  };
  const foreign = units.find(({ dimension }) => dimension !== largest.dimension)?.text;
  // A bare number is in the field's unit, if it has only one.
  const bare = units.some(({ size }) => size !== largest.size) ? examples.get("") : undefined;
  const odd = foreign ?? bare;
  return { scale: { unit: largest.unit, amountIn }, clash: odd ? [odd, largest.text] : undefined };
}

/** Whether both texts are one amount with a unit, as "2kg" and "2000 g" are. */
export function isSameMeasure(a: string, b: string): boolean {
  if (!measureIn(a)?.unit || !measureIn(b)?.unit) return false;
  const { scale, clash } = compareUnits([a, b]);
  return !clash && scale.amountIn(a) === scale.amountIn(b);
}
