import { distance } from "fastest-levenshtein";
import { nameKey, squash } from "../../base/text.ts";
import { assetIdIn, checkLength, uuidIn } from "../references.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Thing } from "../thing.ts";
import type { Entry, TermIndex } from "./term-index.ts";
import { indexTerms, queryWords, stem, type Word } from "./terms.ts";
import { BOOSTS, type Text, textsOf } from "./texts.ts";
import { typosAllowed, typosBetween } from "./typos.ts";

const MAX_WORDS = 24;
const MIN_CODE_CHARACTERS = 4;

export interface Hit {
  thing: Thing;
  score: number;
}

export interface Results {
  /** Every word matched. */
  confident: Hit[];
  /** Only some words matched, or a word only loosely. Worked out on demand, since most searches need none. */
  guesses(): Hit[];
  /** Pairs of a word that the inventory lacks and the word it was read as. */
  corrections: [string, string][];
  /** The texts of a hit, other than its name and path, that made it match. */
  reasons(thing: Thing): Text[];
}

interface Lookup {
  word: Word;
  /** The terms that count as the word. */
  terms: string[];
  scores: Map<Entry, number>;
  correction?: string;
}

export function search(index: TermIndex, snapshot: Snapshot, query: string): Results {
  checkLength(query, "The query");
  index.follow(snapshot);
  const words = queryWords(query).slice(0, MAX_WORDS);
  const lookups = words.flatMap((word, at) => (word.isStop ? [] : [lookUpWord(index, word, joinsAt(words, at))]));
  const rarity = lookups.map(({ scores }) => Math.log(2 + index.entries.size / (1 + scores.size)));
  const scoreOf = (entry: Entry): number =>
    lookups.reduce((sum, { scores }, at) => sum + (scores.get(entry) ?? 0) * (rarity[at] ?? 0), 0);

  const found = new Map<Entry, number>();
  const rarest = lookups.toSorted((a, b) => a.scores.size - b.scores.size)[0];
  for (const entry of rarest?.scores.keys() ?? []) {
    if (lookups.every(({ scores }) => scores.has(entry))) found.set(entry, scoreOf(entry));
  }
  const code = squash(query);
  if (words.length > 1 && isCode(code)) {
    for (const entry of entriesWithCode(index, code)) found.set(entry, (found.get(entry) ?? 0) + 10 * BOOSTS.codes);
  }
  for (const entry of directMatches(index, snapshot, query, words.length === 0)) found.set(entry, 1000);

  return {
    confident: ranked(found),
    guesses: () => ranked(guess(index, lookups, found, scoreOf)),
    corrections: lookups.flatMap(({ word, correction }) => (correction ? [[word.text, correction]] : [])),
    reasons: (thing) => reasonsFor(textsOf(thing, snapshot), lookups, words.length > 1 && isCode(code) ? code : ""),
  };
}

/** The word run together with each neighbour, so "wheel barrow" finds "wheelbarrow" and a phrase outranks its words. */
function joinsAt(words: Word[], at: number): string[] {
  return [at - 1, at].flatMap((first) => {
    const a = words[first];
    const b = words[first + 1];
    return a && b ? [stem(a.text + b.text)] : [];
  });
}

function lookUpWord(index: TermIndex, word: Word, joins: string[]): Lookup {
  const lookup: Lookup = { word, terms: [...word.forms, ...joins], scores: new Map() };
  for (const form of word.forms) index.collect(form, form === word.text ? 1 : 0.9, lookup.scores);
  for (const join of joins) index.collect(join, 1.2, lookup.scores);
  for (const compound of word.forms.flatMap((form) => index.compounds.endingIn(form))) {
    index.collect(compound, 0.6, lookup.scores);
    lookup.terms.push(compound);
  }
  if (isCode(word.text)) {
    for (const entry of entriesWithCode(index, word.text)) if (!lookup.scores.has(entry)) lookup.scores.set(entry, 1);
  }
  if (lookup.scores.size > 0) return lookup;
  const likely = likelyTerms(index, word);
  for (const term of likely) index.collect(term, 0.7, lookup.scores);
  return { ...lookup, terms: likely, correction: likely.toSorted((a, b) => b.length - a.length)[0] };
}

/** For a word that the index lacks: the terms that are the fewest typos away, or else those that start with it. */
function likelyTerms(index: TermIndex, { text }: Word): string[] {
  let fewest = typosAllowed(text);
  if (fewest === 0) return [];
  const stemmed = stem(text);
  const completions: string[] = [];
  let closest: string[] = [];
  for (const term of index.terms()) {
    if (term.startsWith(text) && term.length - text.length <= 4) completions.push(term);
    const lengthGap = Math.min(Math.abs(term.length - text.length), Math.abs(term.length - stemmed.length));
    if (lengthGap > fewest || term.length < 4 || Math.min(distance(text, term), distance(stemmed, term)) > 3) continue;
    // A stem is short, so it gets one typo at most.
    const stemTypos = typosAllowed(stemmed) > 0 && typosBetween(stemmed, term) === 1 ? 1 : fewest + 1;
    const typos = Math.min(typosBetween(text, term), stemTypos);
    if (typos > fewest || /\d/.test(term) || !index.has(term)) continue;
    closest = typos < fewest ? [term] : [...closest, term];
    fewest = typos;
  }
  return closest.length > 0 ? [...new Set(closest.flatMap((term) => [term, stem(term)]))] : completions;
}

function isCode(squashed: string): boolean {
  return squashed.length >= MIN_CODE_CHARACTERS && /\d/.test(squashed);
}

function entriesWithCode(index: TermIndex, code: string): Entry[] {
  const entries: Entry[] = [];
  for (const entry of index.entries.values()) if (entry.codes !== "" && entry.codes.includes(code)) entries.push(entry);
  return entries;
}

/** By UUID, asset ID or link; or by a name that holds no word, such as an emoji. */
function directMatches(index: TermIndex, snapshot: Snapshot, query: string, hasNoWords: boolean): Entry[] {
  const assetId = assetIdIn(query.trim());
  const key = nameKey(query);
  const ids = [
    uuidIn(query.trim()) ?? "",
    ...(assetId ? snapshot.withAssetId(assetId) : []).map(({ id }) => id),
    ...(hasNoWords && key ? snapshot.all.filter(({ name }) => nameKey(name).includes(key)) : []).map(({ id }) => id),
  ];
  return ids.flatMap((id) => index.entries.get(id) ?? []);
}

/** Loose matches: things with only some of the words, or with a term that overlaps a word or is a letter off. */
function guess(
  index: TermIndex,
  lookups: Lookup[],
  found: Map<Entry, number>,
  scoreOf: (entry: Entry) => number,
): Map<Entry, number> {
  const guesses = new Map<Entry, number>();
  for (const { word, scores } of lookups) {
    // A word in the path alone would make everything in a room a guess.
    for (const [entry, score] of scores)
      if (score > BOOSTS.path && !guesses.has(entry)) guesses.set(entry, scoreOf(entry));
    const stemmed = stem(word.text);
    if (scores.size > 0 || stemmed.length < 3) continue;
    const loose = new Map<Entry, number>();
    const shortestPart = Math.max(3, Math.floor(word.text.length / 3) + 1);
    for (const term of index.terms()) {
      const isPart =
        isPrefixOrSuffix(stemmed, term) || (term.length >= shortestPart && isPrefixOrSuffix(term, word.text));
      const isClose = word.text.length >= 4 && term[0] === word.text[0] && term.length >= 4;
      if (isPart || (isClose && distance(term, word.text) <= Math.max(1, typosAllowed(word.text))))
        index.collect(term, 1, loose);
    }
    for (const [entry, score] of loose)
      if (score > BOOSTS.path) guesses.set(entry, (guesses.get(entry) ?? scoreOf(entry)) + 3 * score);
  }
  for (const entry of found.keys()) guesses.delete(entry);
  return guesses;
}

/** As in compounds ("hair" in "hairdryer") and shortened words ("bike" in "motorbike"). */
function isPrefixOrSuffix(part: string, whole: string): boolean {
  return whole.startsWith(part) || whole.endsWith(part);
}

function ranked(scores: Map<Entry, number>): Hit[] {
  const hits: Hit[] = [];
  for (const [{ thing }, score] of scores) hits.push({ thing, score });
  // Ties go to the oldest, so that the order is the same from page to page.
  return hits.sort((a, b) => b.score - a.score || (a.thing.createdAt < b.thing.createdAt ? -1 : 1));
}

function reasonsFor(texts: Text[], lookups: Lookup[], code: string): Text[] {
  const shown = texts.filter(({ section }) => section === "name" || section === "path");
  const candidates = [...shown, ...texts.filter((text) => !shown.includes(text))];
  const terms = new Map<Text, string[]>();
  const holds = (text: Text, { word, terms: wanted }: Lookup): boolean => {
    if (!terms.has(text)) terms.set(text, indexTerms(text.text, true));
    if (wanted.some((term) => terms.get(text)?.includes(term))) return true;
    return isCode(word.text) && squash(text.text).includes(word.text);
  };
  const byCode = code && candidates.find(({ text }) => squash(text).includes(code));
  const reasons = byCode ? [byCode] : lookups.flatMap((lookup) => candidates.find((text) => holds(text, lookup)) ?? []);
  return [...new Set(reasons)].filter((text) => !shown.includes(text));
}
