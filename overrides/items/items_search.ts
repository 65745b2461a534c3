import { z } from "zod";
import { clip, plural, quote } from "../../src/base/text.ts";
import { hasMinimums, NO_MINIMUMS } from "../../src/inventory/conventions.ts";
import { findKey, type Key, keyOrCustomField } from "../../src/inventory/fields.ts";
import { costOf, describeWorth, formatMoney, sumMoney, worthOf } from "../../src/inventory/money.ts";
import type { Results } from "../../src/inventory/search/search.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { selects } from "../../src/inventory/where/filter.ts";
import { type Expression, termsOf } from "../../src/inventory/where/syntax.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { firstByPlace, parseOrder, sorted } from "../shared/columns.ts";
import { whereDescription } from "../shared/item-keys.ts";
import { rowOf, rowsThatFit } from "../shared/rows.ts";
import { alternativesMet } from "./alternatives.ts";
import { alternateHits, reasonsOf } from "./matches.ts";

const ROWS_FOR_WORDS = 10;
const ROWS_FOR_FILTER = 100;
const MAX_ROWS = 500;
const MAX_GUESSES = 4;

const input = z.object({
  q: z.string().optional().describe("Words or a code; typos are fine"),
  alternateNames: z
    .array(z.string())
    .max(12)
    .optional()
    .describe(
      "Always give for a kind of thing, as many are named by brand alone: synonyms, likely brands, translations",
    ),
  where: z.string().optional().describe(whereDescription),
  sort: z.string().optional().describe("Key; -price descends"),
  show: z.array(z.string()).optional().describe("Extra columns: keys or custom fields"),
  limit: z.int().min(0).optional(),
  page,
});

type Args = z.output<typeof input>;

export default defineTool({
  description: "Find things by q, where or both. Gives each one's place, and the count and worth of all matches.",
  risk: "read",
  listed: true,
  input,
  run: searchItems,
});

async function searchItems(args: Args, context: Context): Promise<string> {
  const { inventory } = await context.workspace();
  const [q, ...alternateNames] = [args.q ?? "", ...(args.alternateNames ?? [])].filter(
    (text) => !/^[\s*]*$/.test(text),
  );
  const { snapshot, expression, filter, caveats } = await inventory.filter(args.where, context);
  const results = q === undefined ? undefined : inventory.search(snapshot, q);
  const inScope = (thing: Thing): boolean => selects(filter, thing);
  const candidates = results ? results.confident.map(({ thing }) => thing) : snapshot.all;
  let matches = candidates.filter(inScope);
  // A filter alone matches the places in a room too easily for them to be what was meant.
  if (matches.length === 0)
    matches = candidates.filter((thing) => filter.matches(thing) && (results || !thing.isPlace));

  const limit = Math.min(MAX_ROWS, args.limit ?? (results ? ROWS_FOR_WORDS : ROWS_FOR_FILTER));
  const skipped = ((args.page ?? 1) - 1) * limit;
  const columns = columnsFor(args, expression, snapshot);
  const met = alternativesMet(expression, snapshot);
  const ordered = args.sort
    ? sorted(matches, args.sort, snapshot)
    : results
      ? matches
      : firstByPlace(matches, limit && skipped + limit, snapshot);
  const onPage = ordered.slice(skipped, skipped + limit);
  const rows = rowsThatFit(
    onPage.map((thing) => rowOf(thing, snapshot, columns, [...met(thing), ...reasonsOf(thing, results)])),
  );

  const lines = [
    matches.length > 0
      ? `${summary(matches, inventory.currency)}${corrections(results)}.${part(matches.length, skipped, rows.length, limit, onPage.length)}`
      : `No match${q === undefined ? "" : ` for ${quote(q)}`}${args.where ? ` with ${clip(args.where, 200)}` : ""}.`,
    ...caveats,
    ...(matches.length === 0 && asksForLowStock(expression) && !hasMinimums(snapshot.all)
      ? [`There are ${NO_MINIMUMS}`]
      : []),
    ...rows,
  ];
  if (!results || skipped > 0 || limit === 0) return lines.join("\n");

  const alternates = alternateHits(alternateNames, results, inScope, inventory, snapshot);
  const shownAlternates = alternates.slice(0, Math.min(ROWS_FOR_WORDS, Math.max(3, limit - rows.length)));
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
  }
  return lines.join("\n");
}

function columnsFor({ show = [], sort }: Args, expression: Expression, snapshot: Snapshot): Key[] {
  const filtered = termsOf(expression).flatMap(({ key: word, field }) => {
    if (word === "field" && snapshot.unread === 0) return keyOrCustomField(`field.${field}`, snapshot);
    const key = findKey(word);
    return key?.isShownWhenFiltered ? key : [];
  });
  const shown = show.map((name) => keyOrCustomField(name, snapshot));
  const sortedBy = sort ? [keyOrCustomField(parseOrder(sort).name, snapshot)] : [];
  const columns = [...shown, ...filtered, ...sortedBy];
  const isInEveryRow = ({ name }: Key, at: number): boolean =>
    name === "name" || name === "in" || (name === "id" && at >= show.length);
  return columns.filter((column, at) => !isInEveryRow(column, at));
}

function asksForLowStock(expression: Expression): boolean {
  return termsOf(expression).some(({ key, values }) => key === "is" && values.some(({ text }) => /^low$/i.test(text)));
}

/** The count and worth of all matches. What is no longer owned is counted apart. */
function summary(matches: Thing[], currency: string): string {
  const worth = worthOf(matches);
  const owned = `${plural(worth.count, "item")}, ${describeWorth(worth, currency)}`;
  if (worth.count === matches.length) return owned;
  const places = matches.filter((thing) => thing.isPlace).length;
  const gone = matches.filter((thing) => !thing.isPlace && !isOwned(thing));
  const paid = `${formatMoney(sumMoney(gone.map(costOf)))} ${currency}`;
  const proceeds = sumMoney(gone.map(({ soldPrice }) => soldPrice));
  const sales = proceeds > 0 ? `, with sales of ${formatMoney(proceeds)} ${currency}` : "";
  return [
    worth.count > 0 && owned,
    gone.length > 0 && `${plural(gone.length, "sold or archived item")}, bought for ${paid}${sales}`,
    places > 0 && plural(places, "place"),
  ]
    .filter(Boolean)
    .join("; ");
}

function corrections(results: Results | undefined): string {
  const pairs = results?.corrections.map(([typed, meant]) => `"${typed}" as "${meant}"`) ?? [];
  return pairs.length > 0 ? `, reading ${pairs.join(", ")}` : "";
}

function part(total: number, skipped: number, shown: number, limit: number, wanted: number): string {
  if (shown === total || limit === 0) return "";
  if (shown === 0) return ` There is no such page: the last is ${Math.ceil(total / limit)}.`;
  const next =
    shown < wanted
      ? `; more do not fit, so page with limit=${shown}`
      : skipped + shown < total
        ? `; page=${skipped / limit + 2} for more`
        : "";
  return ` Showing ${skipped + 1}-${skipped + shown}${next}.`;
}
