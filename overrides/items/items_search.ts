import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { clip, oneLine, quote } from "../../src/base/text.ts";
import { hasMinimums, NO_MINIMUMS } from "../../src/inventory/conventions.ts";
import { findKey, type Key, keyOrCustomField, needsOfKeys } from "../../src/inventory/fields.ts";
import { groupingBy } from "../../src/inventory/grouping.ts";
import type { Results } from "../../src/inventory/search/search.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { sumOf } from "../../src/inventory/totals.ts";
import { fieldOf, selects, uncomparedNotes } from "../../src/inventory/where/filter.ts";
import { type Expression, termsOf } from "../../src/inventory/where/syntax.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { firstByPlace, firstSorted, parseOrder } from "../shared/columns.ts";
import { whereDescription } from "../shared/item-keys.ts";
import { noMatchHint } from "../shared/no-match.ts";
import { pagingNote } from "../shared/paging.ts";
import { rowOf, rowsThatFit } from "../shared/rows.ts";
import { alternativesMet } from "./alternatives.ts";
import { groupLines, sortsGroups } from "./groups.ts";
import { alternateHits, foundBy, reasonsOf } from "./matches.ts";
import { describeSum, summaryOf, undepreciatedNote } from "./summary.ts";

const FEW_ROWS = 10;
const ROWS_FOR_FILTER = 100;
const MAX_ROWS = 500;
const MAX_GUESSES = 4;

const input = z.object({
  q: z.string().optional().describe("Words or a code; typos are fine"),
  alternateNames: z
    .array(z.string())
    .max(12)
    .optional()
    .describe("Always give for a kind of thing: synonyms, likely brands, translations"),
  where: z.string().optional().describe(whereDescription),
  find: z.string().optional().describe("Text inside manuals and receipts"),
  sort: z.string().optional().describe("Key; -price descends"),
  show: z.array(z.string()).optional().describe("Extra columns: keys or custom fields"),
  groupBy: z
    .string()
    .optional()
    .describe("Key, field.NAME, room, place, year or month; sort and limit then pick each group's things"),
  sum: z.string().optional().describe("Key or field.NAME to total and average"),
  limit: z.int().min(0).optional(),
  page,
});

type Args = z.output<typeof input>;

export default defineTool({
  description: "Find, count, group and total things. Gives each one's place, and their count and worth.",
  risk: "read",
  listed: true,
  input,
  run: searchItems,
});

async function searchItems(args: Args, context: Context): Promise<string> {
  if (args.find?.trim() && (args.groupBy || args.sum)) {
    throw new Failure("find gives passages, which cannot be grouped or added up. Leave out groupBy and sum.");
  }
  if (args.find?.trim()) return (await import("../attachments/find-in-files.ts")).findInFiles(args.find, args, context);
  const { inventory } = await context.workspace();
  const [q, ...alternateNames] = [args.q ?? "", ...(args.alternateNames ?? [])].filter(
    (text) => !/^[\s*]*$/.test(text),
  );
  const needs = needsOfKeys([args.sort, args.groupBy, args.sum, ...(args.show ?? [])]);
  if (q !== undefined) needs.push("details");
  const narrow = q === undefined ? undefined : foundBy(q, alternateNames, inventory);
  const { snapshot, expression, filter, caveats } = await inventory.filter(args.where, context, needs, narrow);
  const results = q === undefined ? undefined : inventory.search(snapshot, q);
  const grouping = args.groupBy ? groupingBy(args.groupBy, snapshot) : undefined;
  const isCounted = scopeFor(
    [...(grouping?.keys ?? []), ...(args.sum ? [keyOrCustomField(args.sum, snapshot)] : [])],
    snapshot,
  );
  const inScope = (thing: Thing): boolean => selects(filter, thing, isCounted);
  const candidates = results ? results.confident.map(({ thing }) => thing) : snapshot.all;
  let matches = candidates.filter(inScope);
  // A filter alone matches the places in a room too easily for them to be what was meant.
  if (matches.length === 0)
    matches = candidates.filter((thing) => filter.matches(thing) && (results || !thing.isPlace));

  const sum = args.sum ? sumOf(args.sum, matches, snapshot) : undefined;
  const sort = args.sort && grouping && sortsGroups(args.sort, grouping) ? undefined : args.sort;
  const columns = columnsFor(args.show ?? [], [sort && parseOrder(sort).name, args.sum], expression, snapshot);
  const met = alternativesMet(expression, snapshot);
  const row = (thing: Thing): string => rowOf(thing, snapshot, columns, [...met(thing), ...reasonsOf(thing, results)]);
  const limit = Math.min(MAX_ROWS, args.limit ?? (results || sum ? FEW_ROWS : ROWS_FOR_FILTER));
  const skipped = ((args.page ?? 1) - 1) * limit;

  const lines: string[] = [];
  let rows: string[] = [];
  if (matches.length === 0) {
    const asked = `${q === undefined ? "" : ` for ${quote(q)}`}${args.where ? ` with ${clip(args.where, 200)}` : ""}`;
    lines.push(oneLine(`No match${asked}.${results ? "" : noMatchHint({ snapshot, filter, expression })}`));
    if (asksForLowStock(expression) && !hasMinimums(snapshot.all)) lines.push(`There are ${NO_MINIMUMS}`);
  } else {
    let paging = "";
    if (grouping) rows = groupLines(matches, { ...args, grouping, sum }, snapshot, row);
    else {
      const count = limit && skipped + limit;
      const ordered = sort
        ? firstSorted(matches, count, sort, snapshot)
        : results
          ? matches
          : firstByPlace(matches, count, snapshot);
      const onPage = ordered.slice(skipped, skipped + limit);
      rows = rowsThatFit(onPage.map(row));
      paging = pagingNote(matches.length, skipped, rows.length, limit, onPage.length);
    }
    lines.push(`${summaryOf(matches, snapshot.currency)}${corrections(results)}.${paging}`);
    if (sum) lines.push(oneLine(`${describeSum(sum, matches, snapshot.currency)}.`));
    if (sum?.key.name === "value") lines.push(...undepreciatedNote(matches, snapshot));
  }
  lines.push(
    ...caveats,
    ...uncomparedNotes(expression, snapshot),
    ...namesakeNotes([args.groupBy, args.sum], snapshot),
    ...rows,
  );
  if (!results || skipped > 0 || limit === 0) return lines.join("\n");

  const alternates = alternateHits(alternateNames, results, inScope, inventory, snapshot);
  const shownAlternates = alternates.slice(0, Math.min(FEW_ROWS, Math.max(3, limit - rows.length)));
  if (alternates.length > 0) {
    const some =
      alternates.length > shownAlternates.length ? ` (${shownAlternates.length} of ${alternates.length})` : "";
    lines.push(`By an alternate name${some}:`);
    for (const { thing, name } of shownAlternates) lines.push(rowOf(thing, snapshot, columns, [`as ${quote(name)}`]));
  }
  if (!matches.some(inScope)) {
    const isNew = (thing: Thing): boolean => inScope(thing) && !shownAlternates.some((hit) => hit.thing === thing);
    const guesses = results
      .guesses()
      .filter(({ thing }) => isNew(thing))
      .slice(0, MAX_GUESSES);
    if (guesses.length > 0) lines.push("Guesses, matching only in part:");
    for (const { thing } of guesses) lines.push(rowOf(thing, snapshot, columns, reasonsOf(thing, results)));
    if (matches.length === 0 && alternateNames.length === 0)
      lines.push("alternateNames may find it under another name.");
    if (matches.length === 0) lines.push(`find=${quote(q ?? "")} searches inside manuals and receipts.`);
  }
  return lines.join("\n");
}

/** To group or add up by a key of the sale or the loss is to ask about the things that have one. */
function scopeFor(keys: Key[], snapshot: Snapshot): (thing: Thing) => boolean {
  const widening = keys.filter(({ type, widensTo }) => widensTo && type !== "reference" && type !== "flag");
  if (widening.length === 0) return isOwned;
  return (thing) => isOwned(thing) || (!thing.isPlace && widening.some(({ has }) => has(thing, snapshot)));
}

/** A wine's `Year` is not the year in which it was bought. */
function namesakeNotes(words: (string | undefined)[], snapshot: Snapshot): string[] {
  return words.flatMap((word = "") => {
    const isOurs = findKey(word)?.name === word || /^(year|month|room)$/.test(word);
    const field =
      isOurs && !findKey(word)?.customField && [...snapshot.fieldNames].find((name) => name.toLowerCase() === word);
    return field ? `${word} is the built-in key. The custom field of that name is field.${field}.` : [];
  });
}

/** `used` are the keys that order or add up the rows, which then show them too. */
function columnsFor(show: string[], used: (string | undefined)[], expression: Expression, snapshot: Snapshot): Key[] {
  const filtered = termsOf(expression).flatMap((term) => {
    const field = term.key === "has" || term.key === "no" ? undefined : fieldOf(term, snapshot);
    if (field !== undefined) return keyOrCustomField(`field.${field}`, snapshot);
    const isExpiry = term.key === "is" && term.values.some(({ text }) => /^expired$/i.test(text));
    const key = findKey(isExpiry ? "expires" : term.key);
    return key?.isShownWhenFiltered ? key : [];
  });
  const keysOf = (words: (string | undefined)[]): Key[] =>
    words.flatMap((word) => (word ? keyOrCustomField(word, snapshot) : []));
  const columns = [...keysOf(show), ...filtered, ...keysOf(used)];
  const isInEveryRow = ({ name }: Key, at: number): boolean =>
    name === "name" || name === "in" || (name === "id" && at >= show.length);
  return columns.filter((column, at) => !isInEveryRow(column, at));
}

function asksForLowStock(expression: Expression): boolean {
  return termsOf(expression).some(({ key, values }) => key === "is" && values.some(({ text }) => /^low$/i.test(text)));
}

function corrections(results: Results | undefined): string {
  const pairs = results?.corrections.map(([typed, meant]) => `"${typed}" as "${meant}"`) ?? [];
  return pairs.length > 0 ? `, reading ${pairs.join(", ")}` : "";
}
