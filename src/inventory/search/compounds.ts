import { spellings } from "./terms.ts";

/** Spellings that are common in German, Dutch and the Nordic languages, and rare in English and the Romance ones. */
const GERMANIC_SPELLING =
  /[äöüøåæß]|sch(?!ool)|[aeiou]h[lmnr]|aa|ij|kk|[sk]j|skr|zw|tz|pf[al]|au[bgf]|oe[klp]|ui[gfp]|ung$/;
/** From this share of its words on, a household is taken to write such a language throughout. */
const MIN_GERMANIC_SHARE = 0.25;
const LONG_WORD = /\p{sc=Latin}{6,}/gu;
/** Shorter endings are too often there by chance. */
const MIN_HEAD_LETTERS = 5;
const MIN_MODIFIER_LETTERS = 3;
const PLURAL_ENDINGS = ["", "n", "en", "s"];
/** "Automatisch" is no kind of "Tisch". */
const ADJECTIVE = /(?:ma|ne|ta|ak|op|as|us)tische?[nms]?$/;

/**
 * The words of things' names, to find compounds by their last part: an "Akkuschrauber" is a "Schrauber". In English
 * that does not hold (a microphone is no phone), so only words that look German, Dutch or Nordic are taken apart.
 */
export class Compounds {
  readonly #all = new Set<string>();
  readonly #germanic = new Set<string>();

  add(name: string): void {
    for (const word of name.normalize().toLowerCase().match(LONG_WORD) ?? []) {
      if (ADJECTIVE.test(word)) continue;
      for (const term of spellings(word)) {
        this.#all.add(term);
        if (GERMANIC_SPELLING.test(word)) this.#germanic.add(term);
      }
    }
  }

  endingIn(head: string): string[] {
    if (head.length < MIN_HEAD_LETTERS) return [];
    const endings = PLURAL_ENDINGS.map((plural) => head + plural);
    const isGermanicHousehold = this.#germanic.size >= this.#all.size * MIN_GERMANIC_SHARE;
    const found: string[] = [];
    for (const term of isGermanicHousehold ? this.#all : this.#germanic) {
      if (endings.some((end) => term.length >= end.length + MIN_MODIFIER_LETTERS && term.endsWith(end)))
        found.push(term);
    }
    return found;
  }
}
