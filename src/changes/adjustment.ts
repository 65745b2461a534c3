/** Raises or lowers a stored number, as for "add 70 engine hours" or "appraisals are up 10%". */
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import { measureIn } from "../inventory/measures.ts";

export interface Adjustment {
  slot: string;
  by: number;
  isPercent: boolean;
}

/** Decimals beyond these are noise from binary arithmetic. */
const MAX_DECIMALS = 9;

/** A percentage is rounded to two decimals, or to three digits if the result is below 1. */
export function adjustedNumber(amount: number, { by, isPercent }: Adjustment): number {
  if (!isPercent) return Number((amount + by).toFixed(MAX_DECIMALS));
  const result = amount * (1 + by / 100);
  return Number(Math.abs(result) < 1 ? result.toPrecision(3) : result.toFixed(2));
}

/** "+10%" or "+70", given in place of a number, means an adjustment, and storing it would lose the number. */
export function refuseAdjustmentAsValue(name: string, stored: string, given: string): void {
  const isPercentage = /^[+-]\d+(\.\d+)? ?%$/.test(given) && !stored.includes("%");
  // More digits than these make a phone number.
  const isAddition = /^\+\d{1,6}(\.\d+)?$/.test(given) && !/^[+-]/.test(stored);
  if (!(isPercentage || isAddition) || !measureIn(stored)) return;
  throw new Failure(
    `${quote(name)} is ${quote(stored)}. To change it by ${given}, give items_edit adjust={key: ${quote(name)}, by: ${quote(given)}}. To store that very text, clear the field first.`,
  );
}

/** Keeps the unit or currency sign that the owner wrote. */
export function adjustedText(text: string, adjustment: Adjustment): string {
  const measure = measureIn(text);
  if (!measure) throw new Failure(`${quote(text)} is no plain number, so it cannot be adjusted.`);
  return text.replace(/-?\.?\d(.*\d(?<!m[23]))?/, String(adjustedNumber(measure.amount, adjustment)));
}
