import { fold } from "../base/text.ts";
import { queryWords, type Word } from "../inventory/search/terms.ts";

export interface Hit {
  /** From 1. */
  page: number;
  /** About how far down the page, from 0 to 1, the rarest word first comes. */
  depth: number;
  hasEveryWord: boolean;
}

/** A word of a query, and how it may be written in searchable text. */
export interface Wanted {
  text: string;
  pattern: RegExp;
}

/** A code, a model or an amount, such as "E-24", "E 24", "CA6707/10" or "49,99". Its parts count only together. */
const CODE =
  /(?<![\p{L}\p{N}])(?:[B-HJ-Z] (?=\d))?(?=[A-Za-z.,:/-]*\d)[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*(?![\p{L}\p{N}])/gu;
/** Shorter words would match inside too many others. */
const MIN_SUBSTRING_CHARACTERS = 4;
const CHARACTERS_BEFORE_MATCH = 60;
const PASSAGE_CHARACTERS = 320;
const foldedPages = new WeakMap<readonly string[], string[]>();

/** The pages that mention a query's words, in any inflection or inside a compound, best first. */
export function findPages(pages: readonly string[], query: string): Hit[] {
  const texts = foldedPages.get(pages) ?? pages.map(searchable);
  foldedPages.set(pages, texts);
  const wanted = wantedBy(query);
  // The whole phrase counts as one more word, and the rarest.
  const phrase = wanted.length > 1 ? [{ pattern: phraseOf(wanted) }] : [];
  const words = [...phrase, ...wanted]
    .map(({ pattern }) => {
      const counts = texts.map((text) => text.match(pattern)?.length ?? 0);
      return { pattern, counts, rarity: Math.log(1 + texts.length / counts.filter(Boolean).length) };
    })
    .sort((a, b) => b.rarity - a.rarity);
  const hits = texts.flatMap((text, index) => {
    const found = words.filter(({ counts }) => counts[index]);
    if (!found[0]) return [];
    const score = found.reduce((sum, { counts, rarity }) => sum + rarity * (2 + Math.log(counts[index] ?? 1)), 0);
    const depth = text.search(found[0].pattern) / text.length;
    return { page: index + 1, depth, hasEveryWord: found.length >= wanted.length, score };
  });
  return hits.sort((a, b) => Number(b.hasEveryWord) - Number(a.hasEveryWord) || b.score - a.score);
}

/** A few lines' worth of a page, on one line, from where most of the words stand together. */
export function passageOf(page: string, words: readonly Wanted[]): string {
  const flat = rejoined(page).replace(/\s+/g, " ");
  const text = fold(flat);
  const matches = [phraseOf(words), ...words.map(({ pattern }) => pattern)].map((pattern) =>
    Array.from(text.matchAll(pattern), ({ index }) => index).slice(0, 100),
  );
  const wordsFrom = (from: number): number =>
    matches.filter((places) => places.some((at) => at >= from && at < from + PASSAGE_CHARACTERS / 2)).length;
  const [best = 0] = matches.flat().sort((a, b) => wordsFrom(b) - wordsFrom(a) || a - b);
  const match = placeBeforeFolding(flat, best);
  const from = Math.max(0, match - CHARACTERS_BEFORE_MATCH);
  const to = from + PASSAGE_CHARACTERS;
  const before = from > 0 ? flat.slice(from, match).replace(/^(\S*\s|[\udc00-\udfff])?/, "…") : flat.slice(0, match);
  const after =
    to < flat.length ? flat.slice(match, to).replace(/(\s\S{0,30}|[\ud800-\udbff])?$/, "…") : flat.slice(match);
  return before + after;
}

export function wantedBy(query: string): Wanted[] {
  const codes = (query.match(CODE) ?? []).map(fold).map((text) => ({ text, pattern: codePattern(text) }));
  // A 0 keeps each code's place, since stop words count in a query that has nothing else.
  const words = queryWords(query.replace(CODE, "0")).filter(({ text, isStop }) => !isStop && text !== "0");
  return [...words.map((word) => ({ text: word.text, pattern: wordPattern(word) })), ...codes];
}

export function searchable(page: string): string {
  return fold(rejoined(page));
}

/** Rejoins words that are hyphenated at the end of a line. */
function rejoined(page: string): string {
  return page.replace(/[-\u00ad]\r?\n(?<=\p{L}[-\u00ad]\r?\n)(?=\p{L})/gu, "");
}

/** Folding changes a text's length, as when "ß" becomes "ss". */
function placeBeforeFolding(text: string, foldedPlace: number): number {
  let place = 0;
  let folded = 0;
  for (const character of text) {
    if (folded >= foldedPlace) break;
    place += character.length;
    folded += fold(character).length;
  }
  return place;
}

function wordPattern({ forms }: Word): RegExp {
  const choices = forms.map((form) => {
    // The stemmer writes "battery" as "batteri".
    const start = form.length > MIN_SUBSTRING_CHARACTERS ? form.replace(/i$/, "") : form;
    return /^[a-z]+$/.test(form) && form.length < MIN_SUBSTRING_CHARACTERS ? `\\b${start}s?\\b` : start;
  });
  return new RegExp([...new Set(choices)].join("|"), "gu");
}

/** A manual may print "E05" as "E-05", "E:05" or "E 05", and a receipt "49.99" as "49,99". */
function codePattern(code: string): RegExp {
  const parts = code.match(/[a-z]+|\d+(?:[.,]\d+)*/g) ?? [];
  const joined = parts.map((part, at) => {
    const isChangeOfKind = /\d/.test(part) !== /\d/.test(parts[at - 1] ?? "");
    const separator = at === 0 ? "\\b" : isChangeOfKind ? "[ .,:/-]?" : "[.,:/-]?";
    return separator + part.replace(/[.,]/g, "[.,]");
  });
  return new RegExp(`${joined.join("")}(?!\\d)`, "gu");
}

/** The words one after another. */
function phraseOf(words: readonly Wanted[]): RegExp {
  return new RegExp(words.map(({ pattern }) => `(?:${pattern.source})`).join("\\p{L}{0,8}[\\s-]{1,3}"), "gu");
}
