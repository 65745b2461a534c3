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

/** A manual may print "E05" as "E-05", "E:05" or "E 05". */
export const CODE_SEPARATOR = "[ .:-]";
/** Shorter words would match inside too many others. */
const MIN_SUBSTRING_CHARACTERS = 4;
const CHARACTERS_BEFORE_MATCH = 60;
const PASSAGE_CHARACTERS = 320;
const foldedPages = new WeakMap<readonly string[], string[]>();

/** The pages that mention a query's words, in any inflection or inside a compound, best first. */
export function findPages(pages: readonly string[], query: string): Hit[] {
  const texts = foldedPages.get(pages) ?? pages.map(searchable);
  foldedPages.set(pages, texts);
  const words = wantedBy(query)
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
    return { page: index + 1, depth, hasEveryWord: found.length === words.length, score };
  });
  return hits.sort((a, b) => Number(b.hasEveryWord) - Number(a.hasEveryWord) || b.score - a.score);
}

/** A few lines' worth of a page, on one line, from where most of the words stand together. */
export function passageOf(page: string, words: readonly Wanted[]): string {
  const flat = rejoined(page).replace(/\s+/g, " ");
  const text = fold(flat);
  const matches = words.map(({ pattern }) => Array.from(text.matchAll(pattern), ({ index }) => index).slice(0, 100));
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
  // Apart, the letter and the number of "E-24" would be found on almost any page.
  const joined = query.replace(/(?<![\p{L}\p{N}])(?:(\p{L})[.:-]|([B-HJ-Z]) )(?=\d)/gu, "$1$2");
  return queryWords(joined)
    .filter((word) => !word.isStop)
    .map((word) => ({ text: word.text, pattern: patternOf(word) }));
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

function patternOf({ forms }: Word): RegExp {
  const choices = forms.map((form) => {
    // The stemmer writes "battery" as "batteri".
    const start = form.length > MIN_SUBSTRING_CHARACTERS ? form.replace(/i$/, "") : form;
    const body = start.replace(/(?<=\d)(?=\D)|(?<=\D)(?=\d)/gu, `${CODE_SEPARATOR}?`);
    if (!/^[a-z\d]+$/.test(form)) return body;
    if (/\d/.test(form)) return `\\b${body}(?!\\d)`;
    return form.length < MIN_SUBSTRING_CHARACTERS ? `\\b${body}s?\\b` : body;
  });
  return new RegExp([...new Set(choices)].join("|"), "gu");
}
