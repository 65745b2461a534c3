import { distance } from "fastest-levenshtein";

const LETTERS_WITHOUT_DECOMPOSITION: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  đ: "d",
  ð: "d",
  þ: "th",
  ł: "l",
  ı: "i",
  ς: "σ",
  "’": "'",
};

const LINE_BREAK = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/;

/** Lower case without accents. Marks that change the letter, as in kana or Devanagari, stay. */
export function fold(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[ßæœøđðþłıς’]/g, (letter) => LETTERS_WITHOUT_DECOMPOSITION[letter] ?? letter)
    .normalize("NFC");
}

/** The form in which two names count as the same: case, accents and spacing aside. */
export function nameKey(name: string): string {
  return fold(name).trim().replace(/\s+/g, " ");
}

/** Letters and digits only, for codes that people write with any separator. */
export function squash(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}\p{M}]+/gu, "");
}

/** The candidates that look like `wanted`, closest first. */
function nearest(wanted: string, candidates: Iterable<string>, max = 3): string[] {
  const key = nameKey(wanted);
  const allowed = Math.max(2, Math.floor(key.length / 3));
  const scored: [string, number][] = [];
  for (const candidate of new Set(candidates)) {
    const other = nameKey(candidate);
    const overlaps = Math.min(key.length, other.length) >= 3 && (other.includes(key) || key.includes(other));
    const edits = distance(key, other);
    if (edits <= allowed || overlaps) scored.push([candidate, edits]);
  }
  return scored
    .sort((a, b) => a[1] - b[1])
    .slice(0, max)
    .map(([candidate]) => candidate);
}

/** ` Did you mean "x"?`, or nothing when no candidate is close. */
export function didYouMean(wanted: string, candidates: Iterable<string>): string {
  const close = nearest(wanted, candidates);
  return close.length > 0 ? ` Did you mean ${close.map(quote).join(" or ")}?` : "";
}

export function quote(text: string): string {
  return escapeRareBreaks(JSON.stringify(clip(text, 120)));
}

export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Keeps a user's text on one line, so that it cannot pass for another row of a reply. */
export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, (space) => (LINE_BREAK.test(space) ? " ⏎ " : space));
}

/** A reply that has exactly these lines, whatever text they hold. */
export function joinLines(lines: readonly string[]): string {
  return lines.map(oneLine).join("\n");
}

/** A passage from a file with its lines kept, each marked as the file's and not ours. */
export function blockQuote(text: string): string {
  return text
    .split(LINE_BREAK)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}

/** JSON leaves these three line breaks as they are. Their escapes mean the same there, and can be read anywhere else. */
export function escapeRareBreaks(text: string): string {
  return text.replace(/[\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}
