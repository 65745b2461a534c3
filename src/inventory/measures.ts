/** Numbers in custom fields as people type them: "750", "2,5 kg", "$1,200". */
import { Failure } from "../base/failure.ts";
import { memoize } from "../base/memoize.ts";
import { quote } from "../base/text.ts";
import { countIn } from "./conventions.ts";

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

/** The one unit among a field's values. Refuses several, since 750 ml and 1.5 l neither add up nor compare as numbers. */
export function commonUnit(field: string, texts: Iterable<string>): string {
  const byUnit = new Map<string, string>();
  for (const text of new Set(texts)) {
    const unit = measureIn(text)?.unit;
    if (unit) byUnit.set(unitKey(unit), text);
  }
  const [first, second] = byUnit.values();
  if (first && second) {
    throw new Failure(
      `${quote(field)} is in several units, as in ${quote(first)} and ${quote(second)}, and no unit is converted. ` +
        `groupBy=${quote(`field.${field}`)} lists the values.`,
    );
  }
  return measureIn(first ?? "")?.unit ?? "";
}

/** "Litres" and "litre" are one unit, but "ms" and "m" are two. */
export function unitKey(unit: string): string {
  return unit.toLowerCase().replace(/(?<=..)s?\.?$/, "");
}
