import { blockQuote, plural, quote } from "../../src/base/text.ts";
import type { Document } from "../../src/media/documents.ts";
import { findPages, type Hit } from "../../src/media/passages.ts";

export interface ExcerptOptions {
  find?: string;
  page?: number;
}

export interface Excerpt {
  text: string;
  /** The pages to be shown as pictures. */
  drawn: number[];
}

const CHARACTERS_BEFORE_MATCH = 300;
const MAX_PAGES_SHOWN = 10;
const MAX_SCANS_SHOWN = 2;
const MAX_PAPERWORK_PAGES = 4;
const MAX_PAGES_NAMED = 30;

/** The part of a document that answers a request, in about `room` bytes. */
export function excerptOf(document: Document, { find, page }: ExcerptOptions, room: number): Excerpt {
  const { pages, pageCount, scans, isDrawable } = document;
  const size =
    plural(pageCount, "page") + (pages.length < pageCount ? `, too long to read past page ${pages.length}` : "");
  if (page !== undefined && page > pages.length) return { text: `${size}. No page ${page} to show.`, drawn: [] };
  const hasText = scans.length < pages.length;
  const found = find === undefined ? [] : findPages(pages, find).filter((hit) => hit.page >= (page ?? 1));
  // A scan with no match is shown all the same, since the words may be in the picture.
  const isSearch = find !== undefined && (hasText || found.length > 0);
  const hits = isSearch
    ? found
    : (page ? [page] : pages.map((_, index) => index + 1)).map((number) => ({
        page: number,
        depth: 0,
        hasEveryWord: true,
      }));
  const shown = fitting(hits.slice(0, hasText ? MAX_PAGES_SHOWN : MAX_SCANS_SHOWN), pages, room);
  const summary = isSearch
    ? searchSummary(find, hits, scans.length, page)
    : readingSummary(shown.length, pages, find, page);
  const numbers = shown.map((part) => part.page);
  const isAskedFor = isDrawable && page !== undefined && !isSearch;
  // In a long manual, a page without text is its cover or a gap. In a short file, it may be the receipt.
  const scansMatter = !hasText || pages.length <= MAX_PAPERWORK_PAGES;
  const shownScans = scansMatter ? numbers.filter((number) => scans.includes(number)).slice(0, MAX_SCANS_SHOWN) : [];
  return {
    text: [`${size}.${summary}`, ...shown.map(({ text }) => text)].join("\n"),
    drawn: isAskedFor ? numbers : shownScans,
  };
}

function searchSummary(find: string, hits: Hit[], scans: number, from?: number): string {
  const asked = quote(find) + (from ? ` from page ${from} on` : "");
  const unsearched = scans > 0 ? ` ${plural(scans, "page")} without text could not be searched.` : "";
  if (hits.length === 0) return ` No match for ${asked}. Try another word, in the document's language.${unsearched}`;
  const whole = hits.filter((hit) => hit.hasEveryWord);
  const numbers = (whole.length > 0 ? whole : hits).map((hit) => hit.page);
  const more = numbers.length > MAX_PAGES_NAMED ? ` and ${numbers.length - MAX_PAGES_NAMED} more` : "";
  const what = whole.length > 0 ? `Pages with ${asked}` : `No page has every word of ${asked}. Pages with some`;
  return ` ${what}, best first: ${numbers.slice(0, MAX_PAGES_NAMED).join(", ")}${more}.${unsearched}`;
}

function readingSummary(shown: number, pages: string[], find?: string, page?: number): string {
  const unsearched = find === undefined ? "" : " It has no text to search.";
  const isPart = page === undefined && shown < pages.length;
  return unsearched + (isPart ? ` Showing the first ${shown}: give find or page for the rest.` : "");
}

/** Whole pages while they fit. The first is cut down if it must be, to the part from its match on. */
function fitting(hits: Hit[], pages: string[], room: number): { page: number; text: string }[] {
  const shown: { page: number; text: string }[] = [];
  for (const { page, depth, hasEveryWord } of hits) {
    const text = pages[page - 1] ?? "";
    // The marks before each line take room too.
    const quoted = text && blockQuote(text.trimEnd());
    const bytes = Buffer.byteLength(quoted);
    if (shown.length > 0 && (bytes > room || hasEveryWord !== hits[0]?.hasEveryWord)) break;
    const start = Math.max(0, depth * text.length - CHARACTERS_BEFORE_MATCH);
    const part = bytes > room ? firstBytes(blockQuote(text.slice(start).trimEnd()), room).trimEnd() : quoted;
    const note = text ? (bytes > room ? ", in part" : "") : ", no text";
    shown.push({ page, text: `[page ${page}${note}]${part && `\n${part}`}` });
    room -= bytes;
  }
  return shown;
}

function firstBytes(text: string, most: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(most)).read);
}
