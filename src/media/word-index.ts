import { searchable, type Wanted } from "./passages.ts";

/**
 * A document's words, each once on a line with a tab and the numbers of its pages. Being one string, it takes little
 * memory, and a pattern finds parts of words in it just as it would in the pages.
 */
export type WordIndex = string;

/** A word runs on across one mark, and across a space between a letter and a digit, so that a code stays whole. */
const WORD = /(?:[\p{L}\p{N}\p{M}_]|\b[.,:/-]\b|(?<=[a-z]) (?=\d)|(?<=\d) (?=[a-z]))+/gu;

export function indexOf(pages: readonly string[]): WordIndex {
  const pagesByWord = new Map<string, number[]>();
  for (const [at, text] of pages.entries()) {
    for (const word of new Set(searchable(text).match(WORD))) {
      const numbers = pagesByWord.get(word);
      if (numbers) numbers.push(at + 1);
      else pagesByWord.set(word, [at + 1]);
    }
  }
  return Array.from(pagesByWord, ([word, numbers]) => `${word}\t${numbers.join(" ")}\n`).join("");
}

/** The numbers of the pages that have a word. */
export function pagesWith(index: WordIndex, { pattern }: Wanted): Set<number> {
  const pages = new Set<number>();
  pattern.lastIndex = 0;
  while (pattern.test(index)) {
    const tab = index.indexOf("\t", pattern.lastIndex);
    const lineEnd = index.indexOf("\n", pattern.lastIndex);
    // After the tab, what matched was a page's number.
    const isWord = tab >= 0 && tab < lineEnd;
    if (isWord) for (const page of index.slice(tab + 1, lineEnd).split(" ")) pages.add(Number(page));
    pattern.lastIndex = lineEnd + 1;
  }
  return pages;
}
