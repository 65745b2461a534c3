import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { didYouMean, nameKey, quote } from "../../src/base/text.ts";
import { customFieldNames } from "../../src/inventory/fields.ts";
import { textsOf } from "../../src/inventory/search/texts.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { fieldValues, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { scalar } from "../shared/arguments.ts";
import { relationsOf } from "../shared/records.ts";

const filterInput = z.object({
  field: z.string().describe("A key or dotted path of the record, or a custom field's name"),
  operator: z.enum(["contains", "equals", "gt", "gte", "lt", "lte"]),
  value: scalar,
});

export const deepSearchInput = z.object({
  q: z.string().optional().describe("Substring of any text in the record"),
  filters: z.array(filterInput).max(20).optional(),
  match: z.enum(["all", "any"]).optional(),
  includeArchived: z.boolean().optional(),
});

type DeepSearch = z.output<typeof deepSearchInput>;
type DeepFilter = z.output<typeof filterInput>;

/** Keys that the list and the export do not show. */
const RECORD_ONLY = /^(attachments|imageId|fields\.(id|type|numberValue|booleanValue))\b/;
const RELATIONS = ["path", "parent", "entityType", "tags"];

/** The baseline's `deepSearch`. Its matches are whole records, and its text includes the titles of files. */
export async function searchDeep(
  search: DeepSearch,
  things: Thing[],
  snapshot: Snapshot,
  context: Context,
): Promise<{ things: Thing[]; caveats: string[] }> {
  const { inventory } = await context.workspace();
  const test = deepTest(search, snapshot);
  const needsRecords = search.q || search.filters?.some(({ field }) => RECORD_ONLY.test(field));
  const read = await inventory.withFiles(needsRecords ? things : things.filter(test), context);
  return { things: read.things.filter(test), caveats: read.caveats };
}

function deepTest({ q, filters = [], match }: DeepSearch, snapshot: Snapshot): (thing: Thing) => boolean {
  if (!q && filters.length === 0) throw new Failure("deepSearch needs q or at least one filter.");
  const tests = filters.map((filter) => filterTest(filter, snapshot));
  const wanted = nameKey(q ?? "");
  const holdsText = (thing: Thing): boolean =>
    [
      thing.assetId,
      ...textsOf(thing, snapshot).map(({ text }) => text),
      ...thing.attachments.map(({ title }) => title),
    ].some((text) => nameKey(text).includes(wanted));
  return (thing) =>
    (match === "any" && tests.length > 0 ? tests.some((test) => test(thing)) : tests.every((test) => test(thing))) &&
    (wanted === "" || holdsText(thing));
}

function filterTest({ field, operator, value }: DeepFilter, snapshot: Snapshot): (thing: Thing) => boolean {
  const path = field.split(".");
  const keys = [...Object.keys(snapshot.all[0] ?? {}).filter((key) => key !== "readAt"), ...RELATIONS];
  const isKey = keys.includes(path[0] ?? "");
  const names = customFieldNames(snapshot);
  if (!isKey && snapshot.all.length > 0 && !names.some((name) => nameKey(name) === nameKey(field))) {
    throw new Failure(
      `${quote(field)} is no key of a record and no custom field.${didYouMean(field, [...keys, ...names])}`,
    );
  }
  const recordOf = (thing: Thing): object => (RELATIONS.includes(path[0] ?? "") ? relationsOf(thing, snapshot) : thing);
  return (thing) =>
    (isKey ? scalarsAt(recordOf(thing), path) : fieldValues(thing, field)).some((stored) =>
      compare(String(stored), operator, String(value)),
    );
}

function scalarsAt(value: unknown, path: string[]): unknown[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return path.length === 0 ? [value] : [];
  const [key, ...rest] = path;
  if (key !== undefined && Object.hasOwn(value, key)) return scalarsAt((value as Record<string, unknown>)[key], rest);
  return key === undefined || Array.isArray(value)
    ? Object.values(value).flatMap((child) => scalarsAt(child, path))
    : [];
}

function compare(stored: string, operator: DeepFilter["operator"], wanted: string): boolean {
  if (operator === "contains") return nameKey(stored).includes(nameKey(wanted));
  if (operator === "equals") return nameKey(stored) === nameKey(wanted);
  if (stored.trim() === "") return false;
  const asNumbers = Number(stored) - Number(wanted);
  const gap = Number.isNaN(asNumbers) && /^\d{4}-/.test(stored) ? Date.parse(stored) - Date.parse(wanted) : asNumbers;
  return { gt: gap > 0, gte: gap >= 0, lt: gap < 0, lte: gap <= 0 }[operator];
}
