import type { Summary } from "../../src/attachments/text-cache.ts";
import { Failure } from "../../src/base/failure.ts";
import { blockQuote, joinLines, plural, quote } from "../../src/base/text.ts";
import { checkLength } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { findPages, passageOf, type Wanted, wantedBy } from "../../src/media/passages.ts";
import { pagesWith } from "../../src/media/word-index.ts";
import type { Context } from "../context.ts";
import { pagingNote } from "../shared/paging.ts";
import { isDocument, isPaperwork, isPicture } from "./file-roles.ts";
import { type Filed, type Library, libraryOf, type Reading } from "./library.ts";

export interface FindArgs {
  q?: string;
  alternateNames?: string[];
  where?: string;
  limit?: number;
  page?: number;
}

interface Match extends Filed {
  pages: number[];
}

const USUAL_FILES = 10;
const MAX_FILES = 40;
const MAX_GUESSES = 3;
const MAX_OTHER_PAGES = 8;
const MAX_NAMED = 3;

/** The thing, file, page and passage for a text in the documents of whatever `q` and `where` select. */
export async function findInFiles(find: string, args: FindArgs, context: Context): Promise<string> {
  checkLength(find, "find");
  const words = wantedBy(find);
  if (words.length === 0) throw new Failure(`find needs a word or a code, and ${quote(find)} has none.`);
  const { things, snapshot, caveats } = await chosen(args, context);
  if (things.length === 0)
    return joinLines(["No thing matches, so no file was searched. find also works alone.", ...caveats]);

  const library = await libraryOf(context);
  const files = things.flatMap((thing) => thing.attachments.filter(isDocument).map((file) => ({ thing, file })));
  // Only a search of everything shows which files are gone.
  if (!args.q && !args.alternateNames?.length && !args.where) await library.keepOnly(files);
  const reading = await library.read(files, context);
  const matches = matchesOf(reading.read, words);
  const limit = Math.min(MAX_FILES, args.limit ?? USUAL_FILES);
  const skipped = ((args.page ?? 1) - 1) * limit;
  const shown = matches.slice(skipped, skipped + limit);
  const rowsOf = async (some: Match[]): Promise<string[]> => {
    const rows: string[] = [];
    for (const match of some) rows.push(...(await describe(match, find, { library, snapshot, context })));
    return rows;
  };

  const searched = plural(reading.read.filter(hasText).length, "file");
  const notes = [...caveats, ...gapsIn(reading, things)];
  if (matches.length > 0) {
    const heading = `${quote(find)} is in ${matches.length} of ${searched}.${pagingNote(matches.length, skipped, shown.length, limit)}`;
    return joinLines([heading, ...notes, ...(await rowsOf(shown))]);
  }
  const { heading, guesses } = nearMisses(reading.read, words);
  return joinLines([`No match for ${quote(find)} in ${searched}.`, ...notes, ...heading, ...(await rowsOf(guesses))]);
}

/** Places have papers too, such as the manual of a built-in boiler. */
async function chosen({ q = "", alternateNames = [], where }: FindArgs, context: Context) {
  const { inventory } = await context.workspace();
  const selection = await inventory.select(where, context, { scope: (thing) => thing.isPlace || isOwned(thing) });
  const names = [q, ...alternateNames].filter((name) => !/^[\s*]*$/.test(name));
  const named = new Set(
    names.flatMap((name) => inventory.search(selection.snapshot, name).confident.map(({ thing }) => thing)),
  );
  const things = selection.things.filter((thing) => names.length === 0 || named.has(thing));
  const current = await inventory.withFiles(things, context);
  return { ...current, caveats: [...new Set([...selection.caveats, ...current.caveats])] };
}

/** The files that have every word on one page. Those with most such pages come first. */
function matchesOf(read: (Filed & Summary)[], words: Wanted[]): Match[] {
  const matches = read.flatMap(({ thing, file, index }) => {
    let pages: number[] | undefined;
    for (const word of words) {
      const found = pagesWith(index, word);
      pages = (pages ?? [...found]).filter((page) => found.has(page));
      if (pages.length === 0) return [];
    }
    return { thing, file, pages: (pages ?? []).sort((a, b) => a - b) };
  });
  return matches.sort((a, b) => b.pages.length - a.pages.length);
}

/** A manual may list E24 and never say "error", so the files with the rarest of the words are offered. */
function nearMisses(read: (Filed & Summary)[], words: Wanted[]): { heading: string[]; guesses: Match[] } {
  if (words.length < 2) return { heading: [], guesses: [] };
  const byWord = words.map((word) => ({ word: quote(word.text), matches: matchesOf(read, [word]) }));
  const pageCount = ({ matches }: { matches: Match[] }): number => matches.flatMap(({ pages }) => pages).length;
  const [rarest] = byWord.filter(pageCount).sort((a, b) => pageCount(a) - pageCount(b));
  const absent = byWord.filter(({ matches }) => matches.length === 0).map(({ word }) => word);
  // Without its code, a question is another one.
  if (!rarest || absent.some((word) => /\d/.test(word))) return { heading: [], guesses: [] };
  const reason = absent.length > 0 ? `No file has ${absent.join(" or ")}` : "No page has every word";
  return { heading: [`${reason}. Guesses, with ${rarest.word}:`], guesses: rarest.matches.slice(0, MAX_GUESSES) };
}

async function describe(
  match: Match,
  find: string,
  { library, snapshot, context }: { library: Library; snapshot: Snapshot; context: Context },
): Promise<string[]> {
  const texts = await library.pages(match, context);
  const candidates = match.pages.map((page) => texts[page - 1] ?? "");
  const best = (findPages(candidates, find)[0]?.page ?? 1) - 1;
  const others = match.pages.filter((_, at) => at !== best);
  const more = others.length > MAX_OTHER_PAGES ? ` and ${others.length - MAX_OTHER_PAGES} more` : "";
  const also = others.length > 0 ? `, also ${others.slice(0, MAX_OTHER_PAGES).join(", ")}${more}` : "";
  return [
    `${snapshot.label(match.thing)} | ${quote(match.file.title)} | page ${match.pages[best]}${also}`,
    blockQuote(passageOf(candidates[best] ?? "", wantedBy(find))),
  ];
}

function hasText({ scanCount, pagesRead }: Summary): boolean {
  return scanCount < pagesRead;
}

/** What the search could not see. */
function gapsIn({ read, unreadable, left }: Reading, things: Thing[]): string[] {
  const notes = left ? [`Incomplete: ${plural(left.count, "more file")} not read yet. ${left.advice}`] : [];
  const note = (what: string, files: (Filed & { cause?: string })[]): void => {
    const named = files
      .slice(0, MAX_NAMED)
      .map(({ thing, file, cause }) => `${quote(file.title)} of ${quote(thing.name)}${cause ? ` (${cause})` : ""}`);
    const more = files.length > MAX_NAMED ? ", …" : ".";
    if (files.length > 0) notes.push(`${plural(files.length, "file")} ${what}: ${named.join(", ")}${more}`);
  };
  const others = things.flatMap((thing) =>
    thing.attachments.filter((file) => isPaperwork(file) && !isDocument(file)).map((file) => ({ thing, file })),
  );
  note("with no text to search, being scans", [
    ...read.filter((file) => !hasText(file)),
    ...others.filter(({ file }) => isPicture(file)),
  ]);
  note(
    "not searched, being links or of another kind",
    others.filter(({ file }) => !isPicture(file)),
  );
  note(
    "too long to search to the end",
    read.filter(({ pagesRead, pageCount }) => pagesRead < pageCount),
  );
  note("unreadable", unreadable);
  return notes;
}
