/*
 * A number field holds 64 bits, and a JavaScript number only 53. So a `numberValue` that would be rounded is a string
 * of digits on our side, and a bare number on the wire. Quotes inside JSON text are escaped, so only a key can match.
 */
const LONG_NUMBER = /([{,]"numberValue":)(-?\d{16,})/g;
const QUOTED_NUMBER = /([{,]"numberValue":)"(-?\d+)"/g;

/** A number if that keeps every digit, and otherwise the digits. */
export function exactNumber(digits: string): number | string {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
}

export function parseJson(text: string): unknown {
  return JSON.parse(text.replace(LONG_NUMBER, (_all, key, digits) => key + JSON.stringify(exactNumber(digits))));
}

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(QUOTED_NUMBER, "$1$2");
}
