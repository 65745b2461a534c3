import { currenciesOf } from "./currencies.ts";
import type { Notation } from "./notation.ts";

export type Decimal = "point" | "comma";

/** A sign, the digits, and up to two words: "Rs. 750", "4 pcs", "12 € each". */
const AMOUNT = /^\+?([\p{L}\p{Sc}×]*(?:(?<=\p{L})\.)?) ?([\d.,](?:[\d.,'’ ]*\d)?(?:e[+-]?\d{1,2})?)\.? ?(\D*)$/iu;
const PIECES = /^(x|×|pcs?|pieces?|units?|ea|each|stk|stück|шт|)\.?$/i;
/** A dash stands for no cents: "12,-", "249:-", "750/-". */
const NO_CENTS = /(?<=\d)([.,]|[:/])[-–]{1,2}(?=\D*$)/;

/** Groups of three, or of two before the last as in India. */
function pattern(group: string, mark: string): RegExp {
  const whole = `\\d*|[1-9]\\d{0,2}([${group}'’ ])\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:[${group}]\\d\\d)+[${group}]\\d{3}`;
  return new RegExp(`^(${whole})(?:[${mark}](\\d+))?(e.+)?$`, "i");
}

const PATTERNS = { point: pattern(",", "."), comma: pattern(".", ",") };

export function readNumber(text: string, decimal: Decimal): number | undefined {
  if (text.length > 60) return undefined;
  const plain = text.normalize("NFKC").replace(NO_CENTS, (_, mark) => (/[.,]/.test(mark) ? `${mark}0` : ""));
  const [, before = "", digits = "", after = ""] = AMOUNT.exec(plain) ?? [];
  const [, whole, , fraction = "", exponent = ""] = PATTERNS[decimal].exec(digits) ?? [];
  if (!whole && !fraction) return undefined;

  const signs = [before, ...after.split(" ")].filter((word) => !PIECES.test(word));
  // A letter after a number is a unit, as in "5k", though some currencies have one for a symbol.
  if (/^[a-z]$/i.test(after) && !PIECES.test(after)) return undefined;
  if (signs.some((sign) => currenciesOf(sign).length === 0)) return undefined;
  // Three digits are thousands where there are no cents, and nobody writes a dollar and a half as $1,500.
  const lacksCents = signs.some((sign) => currenciesOf(sign).every(({ hasCents }) => !hasCents));
  const groupsByComma = decimal === "comma" && /^(US)?[$£¥₹]$/.test(before);
  if (fraction.length === 3 && (lacksCents || groupsByComma)) return undefined;
  return Number(`${whole?.replace(/\D/g, "")}.${fraction || 0}${exponent}`);
}

export const NUMBERS: Notation<Decimal, number> = {
  argument: "decimal",
  styles: ["point", "comma"],
  read: readNumber,
  words: { point: "with a decimal point", comma: "with a decimal comma" },
};
