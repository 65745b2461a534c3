import { z } from "zod";
import { fold } from "../../src/base/text.ts";
import type { Tag } from "../../src/inventory/contents.ts";
import { formatMoney, worthOf } from "../../src/inventory/money.ts";
import { queryWords } from "../../src/inventory/search/terms.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { cappedJson, MAX_REPLY_BYTES } from "../shared/capped-json.ts";
import { sorted } from "../shared/columns.ts";
import { recordOf, summaryOf, withCaveats } from "../shared/records.ts";
import { deepSearchInput, searchDeep } from "./deep-search.ts";
import { alternateHits } from "./matches.ts";

/** The baseline's `items_list` promises that these find each other, in English and Spanish. */
const SYNONYMS = [
  ["bike", "bicycle", "bici", "bicicleta"],
  ["car", "automobile", "coche", "carro"],
  ["computer", "pc", "ordenador", "computadora"],
  ["phone", "cellphone", "smartphone", "teléfono", "móvil"],
  ["television", "tv", "televisor"],
];

/** Leaves room for what a reply holds besides its rows. */
const MAX_PAGE_BYTES = MAX_REPLY_BYTES - 3000;

const terms = z.array(z.string()).max(12).optional();

const input = z.object({
  q: z.string().optional().describe("Words to search for"),
  alternateNames: terms.describe("Other names for the same thing; their matches are added"),
  relatedTagIds: terms.describe("Items with these tags are added"),
  tagNames: terms.describe("As relatedTagIds, by words of the tag's name"),
  tags: z.array(z.string()).optional().describe("Only items with one of these tags"),
  parentIds: z.array(z.string()).optional().describe("Only items directly inside one of these"),
  page,
  pageSize: z.int().min(1).max(200).optional().describe("Default: 50"),
  deepSearch: deepSearchInput.optional().describe("Tests whole records, and returns them"),
});

type Args = z.output<typeof input>;

export default defineTool({
  description: "Items as JSON, ranked by a search, widened by related tags, or filtered on any field with deepSearch.",
  risk: "read",
  input,
  run: listItems,
});

async function listItems(given: Args, context: Context): Promise<string> {
  const args: Args = Object.fromEntries(
    Object.entries(given).filter(([, value]) => !Array.isArray(value) || value.length > 0),
  );
  const { q, deepSearch, page = 1, pageSize: wanted = 50 } = args;
  const { inventory } = await context.workspace();
  const { snapshot, caveats } = await inventory.view(context);
  const searchTerms = q ? [...new Set([q, ...(args.alternateNames ?? [])].flatMap(withSynonyms))] : [];
  const matchedTags = args.tags
    ? []
    : tagsNamed([...(args.tagNames ?? []), ...(args.relatedTagIds ? [] : searchTerms)], snapshot);
  const relatedIds = args.tags ? [] : (args.relatedTagIds ?? []).map((tag) => snapshot.resolve(tag, "tag").id);
  const searchedTagIds = [...new Set([...relatedIds, ...matchedTags.map(({ id }) => id)])];

  const inScope = scopeOf(args, snapshot);
  const results = q ? inventory.search(snapshot, q) : undefined;
  const isSearch = results || (!args.tags && (args.tagNames || args.relatedTagIds));
  const found = isSearch
    ? [
        ...(results?.confident ?? []).map(({ thing }) => thing),
        ...alternateHits(searchTerms.slice(1), results, inScope, inventory, snapshot).map(({ thing }) => thing),
        ...snapshot.all.filter(holdsOneOf(q ? [q, ...(args.alternateNames ?? [])] : [])),
        ...snapshot.all.filter(carriesOneOf(searchedTagIds, snapshot)),
      ]
    : snapshot.all;
  const scanned = [...new Set(found)].filter(inScope);
  const deep = deepSearch && (await searchDeep(deepSearch, scanned, snapshot, context));
  const unordered = deep?.things ?? scanned;
  const matches = isSearch ? unordered : sorted(unordered, "name", snapshot);

  const jsonOf = (thing: Thing): object => (deepSearch ? recordOf : summaryOf)(thing, snapshot);
  const pageSize = pageSizeThatFits(
    matches.map((thing) => Buffer.byteLength(JSON.stringify(jsonOf(thing))) + 1),
    wanted,
  );
  const rows = matches.slice((page - 1) * pageSize, page * pageSize);
  const reply = {
    items: rows.map(jsonOf),
    page,
    pageSize,
    ...(page * pageSize < matches.length && { nextPage: page + 1 }),
    ...(pageSize < wanted && {
      note: `Pages hold ${pageSize}, since ${wanted} would not fit a reply. Follow nextPage.`,
    }),
    total: matches.length,
    totalPrice: Number(formatMoney(worthOf(matches).total, snapshot.currency)),
    searchTerms,
    matchedTags: matchedTags.map(({ id, name }) => ({ id, name })),
    searchedTagIds,
    ...(deepSearch && { scanned: scanned.length, deepSearch: true }),
  };
  return cappedJson(withCaveats(reply, [...caveats, ...(deep?.caveats ?? [])]));
}

/** The largest size at which every page fits a reply. It is the same for all pages, so each row is on exactly one. */
function pageSizeThatFits(rowBytes: number[], wanted: number): number {
  const fits = (size: number): boolean => {
    let bytes = 0;
    return rowBytes.every((row, at) => {
      bytes = (at % size === 0 ? 0 : bytes) + row;
      return bytes <= MAX_PAGE_BYTES;
    });
  };
  let size = wanted;
  while (size > 1 && !fits(size)) size--;
  return size;
}

function scopeOf({ tags, parentIds, deepSearch }: Args, snapshot: Snapshot): (thing: Thing) => boolean {
  const parents = parentIds?.length ? parentIds.map((parent) => snapshot.resolve(parent, "entity").id) : undefined;
  const isTagged = tags?.length
    ? carriesOneOf(
        tags.map((tag) => snapshot.resolve(tag, "tag").id),
        snapshot,
      )
    : undefined;
  return (thing) =>
    !thing.isPlace &&
    (!thing.archived || deepSearch?.includeArchived === true) &&
    (parents?.includes(thing.parentId) ?? true) &&
    (isTagged?.(thing) ?? true);
}

/** Homebox's own search, which the baseline used, finds "driver" in "Screwdriver". */
function holdsOneOf(terms: string[]): (thing: Thing) => boolean {
  const keys = terms.map((term) => fold(term.trim())).filter(Boolean);
  return ({ name, description, serialNumber, modelNumber, manufacturer, notes }) =>
    keys.length > 0 &&
    [name, description, serialNumber, modelNumber, manufacturer, notes].some((text) => {
      const folded = text && fold(text);
      return keys.some((key) => folded.includes(key));
    });
}

function carriesOneOf(tagIds: string[], snapshot: Snapshot): (thing: Thing) => boolean {
  const family = new Set(tagIds.flatMap((id) => [...snapshot.tagFamily(id)]));
  return (thing) => thing.tagIds.some((id) => family.has(id));
}

/** Tags whose whole name is among the words of a term: "power" alone does not pick "Power Tools". */
function tagsNamed(terms: string[], snapshot: Snapshot): Tag[] {
  const formsOfTerms = terms.map(formsOf);
  return [...(terms.length > 0 ? snapshot.tags.values() : [])].filter((tag) => {
    const words = queryWords(tag.name);
    return (
      words.length > 0 &&
      formsOfTerms.some((forms) => words.every((word) => word.forms.some((form) => forms.includes(form))))
    );
  });
}

function withSynonyms(term: string): string[] {
  const words = term.trim().split(/\s+/);
  const swaps = words.flatMap((word, at) => {
    const forms = formsOf(word);
    const group = SYNONYMS.find((names) => names.some((name) => formsOf(name).some((form) => forms.includes(form))));
    return (group ?? []).map((name) => words.with(at, name).join(" "));
  });
  return [term, ...swaps];
}

function formsOf(text: string): string[] {
  return queryWords(text).flatMap((word) => word.forms);
}
