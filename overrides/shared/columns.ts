import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { groupBy } from "../../src/base/groups.ts";
import { didYouMean, nameKey, quote } from "../../src/base/text.ts";
import { CONVENTION_FIELDS } from "../../src/inventory/conventions.ts";
import { costOf, formatMoney } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { fieldValues, hasPhoto, numberIn, type Thing } from "../../src/inventory/thing.ts";
import { canonicalKey, fieldNames } from "../../src/inventory/where/filter.ts";

type Read = (thing: Thing, snapshot: Snapshot) => string | number;

/** Something to show or sort by. An empty value is left out of a row, and sorts last. */
export interface Column {
  name: string;
  read: Read;
  sortBy?: Read;
}

const yesNo = (flag: boolean): string => (flag ? "yes" : "no");
const money = (amount: (thing: Thing) => number): Omit<Column, "name"> => ({
  read: (thing) => (amount(thing) === 0 ? "" : formatMoney(amount(thing))),
  sortBy: (thing) => amount(thing) || "",
});

const COLUMNS: Record<string, Omit<Column, "name">> = {
  id: { read: (thing) => thing.id, sortBy: (thing) => thing.assetId },
  name: { read: (thing) => thing.name },
  in: { read: (thing, snapshot) => snapshot.path(thing) },
  parent: { read: (thing, snapshot) => snapshot.things.get(thing.parentId)?.name ?? "" },
  tag: {
    read: (thing, snapshot) =>
      snapshot
        .tagsOf(thing)
        .map(({ name }) => name)
        .join(", "),
  },
  type: { read: (thing, snapshot) => snapshot.types.get(thing.typeId)?.name ?? "" },
  maker: { read: (thing) => thing.manufacturer },
  model: { read: (thing) => thing.modelNumber },
  serial: { read: (thing) => thing.serialNumber },
  vendor: { read: (thing) => thing.purchaseFrom },
  price: money((thing) => thing.purchasePrice),
  worth: money(costOf),
  quantity: { read: (thing) => thing.quantity },
  bought: { read: (thing) => thing.purchaseDate },
  sold: { read: (thing) => thing.soldDate },
  warranty: { read: (thing) => (thing.lifetimeWarranty ? "lifetime" : thing.warrantyExpires) },
  added: { read: (thing) => localDay(thing.createdAt), sortBy: (thing) => Date.parse(thing.createdAt) },
  changed: { read: (thing) => localDay(thing.updatedAt), sortBy: (thing) => Date.parse(thing.updatedAt) },
  insured: { read: (thing) => yesNo(thing.insured) },
  photo: { read: (thing) => yesNo(hasPhoto(thing)) },
  fields: {
    read: (thing) => thing.fields.map(({ name }) => `${name}: ${fieldValues(thing, name).join(", ")}`).join("; "),
  },
};

/** By a `where` key, any other plain key of Homebox's record, or a custom field's name. */
export function columnNamed(given: string, snapshot: Snapshot): Column {
  const key = canonicalKey(given.trim());
  // An owner's own field "Brand" comes before our other words for a key.
  const own = given === key ? undefined : fieldNames(snapshot).find((name) => name === given.trim());
  if (own) return fieldColumn(own);
  if (Object.hasOwn(COLUMNS, key)) return { name: key, ...(COLUMNS[key] as Omit<Column, "name">) };
  const sample = Object.entries(snapshot.all[0] ?? {});
  const [plain] = sample.find(([name, value]) => name.toLowerCase() === key && typeof value !== "object") ?? [];
  if (plain) return { name: plain, read: (thing) => plainValue(thing[plain as keyof Thing]) };
  const convention = Object.entries(CONVENTION_FIELDS).find(([name]) => name.toLowerCase() === key)?.[1];
  const wanted = convention ?? given.replace(/^fields?\./i, "").replace(/^"|"$/g, "");
  const names = fieldNames(snapshot);
  const field = names.find((name) => nameKey(name) === nameKey(wanted));
  if (field) return fieldColumn(field);
  const keys = Object.keys(COLUMNS);
  throw new Failure(
    `There is no column ${quote(given)}.${didYouMean(wanted, [...keys, ...names])} There are: ${keys.join(", ")}, notes, description, and custom fields.`,
  );
}

function plainValue(value: unknown): string | number {
  return typeof value === "boolean" ? yesNo(value) : ((value ?? "") as string | number);
}

/** Most fields are text, and as text 1.25 would sort after 1.5. */
function fieldColumn(name: string): Column {
  const read = (thing: Thing): string => fieldValues(thing, name).map(plainValue).join(", ");
  return { name, read, sortBy: (thing) => numberIn(read(thing)) ?? read(thing) };
}

let collator: Intl.Collator | undefined;

/** In the order a person expects: "Shelf 2" before "Shelf 10". */
export function compareText(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return a === b ? 0 : collator.compare(a, b);
}

/** Takes `price`, `-price` or `price desc`. */
export function sorted(things: readonly Thing[], order: string, snapshot: Snapshot): Thing[] {
  const [, minus, name = "", direction] = /^([-+]?)(.*?)(?:[\s:_-](asc|desc)(?:ending)?)?$/is.exec(order.trim()) ?? [];
  const sign = minus === "-" || direction?.toLowerCase() === "desc" ? -1 : 1;
  const { read, sortBy = read } = columnNamed(name, snapshot);
  return things
    .map((thing) => ({ thing, key: sortBy(thing, snapshot) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === "" || b === "") return Number(a === "") - Number(b === "");
      return sign * (typeof a === "number" && typeof b === "number" ? a - b : compareText(String(a), String(b)));
    })
    .map(({ thing }) => thing);
}

/** Place by place, and by name within each. Stops once it has at least `count` rows. */
export function firstByPlace(things: readonly Thing[], count: number, snapshot: Snapshot): Thing[] {
  const places = [...groupBy(things, (thing) => snapshot.path(thing))].sort(([a], [b]) => compareText(a, b));
  const rows: Thing[] = [];
  for (const [, inPlace] of places) {
    if (rows.length >= count) break;
    for (const thing of inPlace.sort((a, b) => compareText(a.name, b.name))) rows.push(thing);
  }
  return rows;
}
