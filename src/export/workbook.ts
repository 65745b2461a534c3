import writeExcelFile from "write-excel-file/node";
import { storedValue } from "../inventory/fields.ts";
import { costOf, sumMoney } from "../inventory/money.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { type FieldValue, fieldValue, numberIn, type Thing } from "../inventory/thing.ts";
import { FIELD_PREFIX, LINK_COLUMNS, RECORD_COLUMNS, writeFields } from "../spreadsheet/format.ts";
import { type Appraisals, atAppraisedValue } from "./appraisals.ts";
import { type Column, noteRows, sheetOf } from "./cells.ts";
import { type Links, linker } from "./links.ts";
import { byRoom, type Room, roomOf } from "./rooms.ts";

const FOR_IMPORT = ["type", "isPlace", "tagPaths", "ref", "parentRef"] as const;

/** A sheet of the things, with real numbers and dates, and one of the worth in each room, which goes by `appraisals`. */
export function workbook(
  things: readonly Thing[],
  snapshot: Snapshot,
  notes: string[],
  appraisals?: Appraisals,
): Promise<Buffer> {
  const { currency } = snapshot;
  const items = atAppraisedValue(
    things.filter((thing) => !thing.isPlace),
    appraisals,
  );
  const totals: Column<Room>[] = [
    { title: "Room", read: ({ name }) => name },
    { title: "Items", read: ({ worth }) => worth.count },
    { title: `Worth (${currency})`, kind: "money", read: ({ worth }) => worth.total },
    { title: `Insured (${currency})`, kind: "money", read: ({ insured }) => insured },
    { title: "With no price", read: ({ worth }) => worth.unpriced },
  ];
  const summary = sheetOf("Summary", totals, [...byRoom(items, snapshot), roomOf("Total", items)], currency);
  summary.data.push([], ...noteRows(notes));
  return writeExcelFile([
    sheetOf("Items", columnsFor(things, snapshot, currency), things, currency),
    summary,
  ]).toBuffer();
}

function columnsFor(things: readonly Thing[], snapshot: Snapshot, currency: string): Column<Thing>[] {
  const record = RECORD_COLUMNS.map(({ header, key, kind }): Column<Thing> => {
    const words = header.slice("HB.".length).replaceAll("_", " ").replace(" id", " ID");
    const read = (thing: Thing): FieldValue | undefined =>
      kind === "money" ? storedValue(thing, key) || undefined : storedValue(thing, key);
    return { title: words.replace(/^./, (letter) => letter.toUpperCase()), kind, read };
  });
  const fields = new Map(things.map((thing) => [thing, customFieldsOf(thing)]));
  const fieldHeaders = new Set([...fields.values()].flatMap(({ values }) => [...values.keys()]));
  const linksOf = linker(snapshot);
  const links = new Map(things.map((thing) => [thing, linksOf(thing)]));
  const link = (title: string, key: keyof Links): Column<Thing> => ({
    title,
    read: (thing) => links.get(thing)?.[key],
  });
  const afterPrice = RECORD_COLUMNS.findIndex(({ key }) => key === "purchasePrice") + 1;
  return [
    ...record.slice(0, 1),
    link("Location", "location"),
    link("Inside", "inside"),
    ...record.slice(1, afterPrice),
    { title: `Total (${currency})`, kind: "money", read: (thing) => sumMoney([costOf(thing)]) || undefined },
    ...record.slice(afterPrice),
    link("Tags", "tags"),
    ...[...fieldHeaders].sort().map((header) => ({
      title: header.slice(FIELD_PREFIX.length),
      read: (thing: Thing) => fields.get(thing)?.values.get(header),
    })),
    ...FOR_IMPORT.map((key) => link(LINK_COLUMNS[key], key)),
    { title: LINK_COLUMNS.fieldTypes, read: (thing) => fields.get(thing)?.types },
  ];
}

function customFieldsOf({ fields }: Thing): { values: Map<string, FieldValue | undefined>; types: string } {
  const { cells, types } = writeFields(fields);
  const typed = fields.map(fieldValue).map(asNumberIfSafe);
  return { values: new Map([...cells.keys()].map((header, at) => [header, typed[at]])), types };
}

/** A number in a text field becomes a number cell if it reads back the same. Excel shows twelve digits as 1.2E+11. */
function asNumberIfSafe(value: FieldValue): FieldValue {
  if (typeof value !== "string" || /\d{12}/.test(value)) return value;
  const number = numberIn(value);
  return number !== undefined && String(number) === value ? number : value;
}
