import type { Notation } from "./notation.ts";

export type Decimal = "point" | "comma";

const CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|JPY|CNY|INR|BRL|MXN|ZAR|SGD|HKD|RUB|UAH|TRY";
const CURRENCY = `[a-z]{0,2}\\p{Sc}|[$£](?:US|GB|CA|AU)|${CODES}|euros?|dollars?|kr\\.?|zł|kč|ft|s?fr\\.?|rs\\.?|lei|руб\\.?|円|元`;
const CODE = new RegExp(`\\b(${CODES})`);
const PIECES = "x|×|pcs?\\.?|pieces?|units?|ea\\.?|each|stk\\.?|stück|шт\\.?";
const AMOUNT = new RegExp(
  `^(?:(?:${CURRENCY}) ?|[x×] ?|\\+)?([\\d.,](?:[\\d.,'’ ]*\\d)?(?:e[+-]?\\d{1,2})?)\\.?(?: ?(?:${CURRENCY}|${PIECES})){0,2}$`,
  "iu",
);

/** Groups of three, or of two before the last as in India. */
function pattern(group: string, mark: string): RegExp {
  const whole = `\\d*|[1-9]\\d{0,2}([${group}'’ ])\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:[${group}]\\d\\d)+[${group}]\\d{3}`;
  return new RegExp(`^(${whole})(?:[${mark}](\\d+))?(e.+)?$`, "i");
}

const PATTERNS = { point: pattern(",", "."), comma: pattern(".", ",") };

export function readNumber(text: string, decimal: Decimal): number | undefined {
  if (text.length > 60) return undefined;
  const plain = text.normalize("NFKC");
  // Nobody writes a dollar and a half as $1,500.
  if (decimal === "comma" && /^(US)?[$£¥₹] ?\d{1,3},\d{3}$/.test(plain)) return undefined;
  // A dash stands for no cents.
  const digits = AMOUNT.exec(plain.replace(/(?<=\d[.,])[-–]{1,2}(?=\D*$)/, "0"))?.[1] ?? "";
  const [, whole, , fraction, exponent = ""] = PATTERNS[decimal].exec(digits) ?? [];
  if (!whole && !fraction) return undefined;
  return Number(`${whole?.replace(/\D/g, "")}.${fraction ?? 0}${exponent}`);
}

export const NUMBERS: Notation<Decimal, number> = {
  argument: "decimal",
  styles: ["point", "comma"],
  mayMix: true,
  read: readNumber,
  words: { point: "with a decimal point", comma: "with a decimal comma" },
};

const SIGNS = Object.entries({
  "€": "EUR",
  "£": "GBP",
  "₹": "INR",
  "₩": "KRW",
  "₽": "RUB",
  руб: "RUB",
  "₺": "TRY",
  "₴": "UAH",
  "₪": "ILS",
  "₱": "PHP",
  "₫": "VND",
  "฿": "THB",
  r$: "BRL",
  zł: "PLN",
  kč: "CZK",
  円: "JPY",
  元: "CNY",
  "¥": "JPY or CNY",
});

/** The currency that an amount names beyond doubt. A dollar sign does not. */
export function currencyIn(text: string): string | undefined {
  if (/^[$\d.,]*$/.test(text)) return undefined;
  return CODE.exec(text)?.[0] ?? SIGNS.find(([sign]) => text.toLowerCase().includes(sign))?.[1];
}
