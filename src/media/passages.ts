import { fold } from "../base/text.ts";
import { queryWords, type Word } from "../inventory/search/terms.ts";

export interface Hit {
  /** From 1. */
  page: number;
  /** About how far down the page, from 0 to 1, the rarest word first comes. */
  depth: number;
  hasEveryWord: boolean;
}

/** Shorter words would match inside too many others. */
const MIN_SUBSTRING_CHARACTERS = 4;
const foldedPages = new WeakMap<readonly string[], string[]>();

/** The pages that mention a query's words, in any inflection or inside a compound, best first. */
export function findPages(pages: readonly string[], query: string): Hit[] {
  const texts = foldedPages.get(pages) ?? pages.map(searchable);
  foldedPages.set(pages, texts);
  const words = queryWords(query)
    .filter((word) => !word.isStop)
    .map((word) => {
      const pattern = patternOf(word);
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

/** Rejoins words that are hyphenated at the end of a line. */
function searchable(page: string): string {
  return fold(page).replace(/(?<=\p{L})[-\u00ad]\r?\n(?=\p{L})/gu, "");
}

function patternOf({ forms }: Word): RegExp {
  const choices = forms.map((form) => {
    // The stemmer writes "battery" as "batteri", and a manual may print "E05" as "E-05".
    const start = form.length > MIN_SUBSTRING_CHARACTERS ? form.replace(/i$/, "") : form;
    const body = start.replace(/(?<=\d)(?=\D)|(?<=\D)(?=\d)/gu, "[ .-]?");
    if (!/^[a-z\d]+$/.test(form)) return body;
    if (/\d/.test(form)) return `\\b${body}(?!\\d)`;
    return form.length < MIN_SUBSTRING_CHARACTERS ? `\\b${body}s?\\b` : body;
  });
  return new RegExp(choices.join("|"), "gu");
}
