import { distance } from "fastest-levenshtein";
import { nameKey, squash } from "../../base/text.ts";
import { stem } from "../../inventory/search/terms.ts";
import { typosBetween } from "../../inventory/search/typos.ts";

/**
 * The existing names that a new one was probably meant to be: a typo, a plural, other spacing, or with `allowSubset` some
 * of its words. Names that differ in a number or a single letter ("Shelf 3", "Box B") are a series, not a typo.
 */
export function nearMisses(name: string, existing: Iterable<string>, allowSubset: boolean): string[] {
  const words = wordsOf(name);
  const squashed = squash(name);
  const isNear = (other: string): boolean => {
    const otherSquashed = squash(other);
    if (squashed !== "" && otherSquashed === squashed) return true;
    if (!allowSubset && Math.abs(otherSquashed.length - squashed.length) > 3) return false;
    const otherWords = wordsOf(other);
    if (allowSubset && words.length > 0 && words.every((word) => otherWords.includes(word))) return true;
    if (numberingOf(words) !== numberingOf(otherWords)) return false;
    const allowed = typoLimit(squashed, otherSquashed);
    const isTypo = distance(squashed, otherSquashed) <= allowed + 1 && typosBetween(squashed, otherSquashed) <= allowed;
    return isTypo || (words.length > 0 && words.join() === otherWords.join());
  };
  return [...new Set(existing)].filter(isNear);
}

/** Whether two names differ only in grammar, as "Oil change" and "Changed oil" do. */
export function isRewording(name: string, other: string): boolean {
  const [words, otherWords] = [wordsOf(name), wordsOf(other)];
  // Among more than two words, the order may carry the meaning.
  const isSwapped = words.length === 2 && words.toReversed().join() === otherWords.join();
  return words.length > 0 && (isSwapped || words.join() === otherWords.join());
}

/** Whether a name has every word of `part`, in any form. */
export function hasWordsOf(name: string, part: string): boolean {
  const words = wordsOf(name);
  return wordsOf(part).every((word) => words.includes(word));
}

function typoLimit(name: string, other: string): number {
  if (Math.min(name.length, other.length) < 4) return 0;
  return name.length < 8 ? 1 : 2;
}

function wordsOf(name: string): string[] {
  return (nameKey(name).match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? []).map(stem);
}

function numberingOf(words: string[]): string {
  return words.filter((word) => /^(\p{N}+|.|[ivx]+)$/u.test(word)).join();
}
