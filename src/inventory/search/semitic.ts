/** Arabic, Persian and Hebrew, in which one word has several everyday spellings. */

const SCRIPTS = /[\u0591-\u06ff]/;
/** Vowel points, the stretching stroke, and Hebrew's abbreviation marks. People type words without them. */
const MARKS = /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u05f3\u05f4\u064b-\u065f\u0670]|\u0640/g;
/** Each group is read as its first letter: forms of alef, Arabic and Persian keyboards, and Hebrew's final letters. */
const SAME_LETTERS = ["اأإآٱ", "يىیئ", "كک", "هةۀ", "وؤ", "כך", "מם", "נן", "פף", "צץ"];
const DIGITS = ["0٠۰", "1١۱", "2٢۲", "3٣۳", "4٤۴", "5٥۵", "6٦۶", "7٧۷", "8٨۸", "9٩۹"];
const PLAIN = new Map(
  [...SAME_LETTERS, ...DIGITS].flatMap(([plain = "", ...others]) => others.map((other) => [other, plain] as const)),
);

export function isSemitic(text: string): boolean {
  return SCRIPTS.test(text);
}

export function plainSpelling(text: string): string {
  const letters = [...text.replace(MARKS, "")];
  return letters.map((letter) => PLAIN.get(letter) ?? letter).join("");
}

/** Hebrew without points writes a vav for the vowels o and u. */
export function fullSpelling(text: string): string {
  return plainSpelling(text.replace(/(?<!ו)\u05b9|\u05bb/g, "ו"));
}

/** A word in plain spelling, without its article or plural ending. At least three letters stay. */
export function semiticStem(word: string): string {
  return word
    .replace(/^(?:[وبف]?ال|لل|ה)(?=.{3})/, "")
    .replace(/(?<=.{3})(?:هاي?|ימ)$/, "")
    .replace(/(?<=.{3})ات$/, "ه")
    .replace(/(?<=.{3})ות$/, "ה");
}
