import writeExcelFile, { type Cell } from "write-excel-file/node";
import { storedValue } from "../inventory/fields.ts";
import { costOf, sumMoney } from "../inventory/money.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { type FieldValue, fieldValue, type Thing } from "../inventory/thing.ts";
import { COLORS } from "../pdf/look.ts";
import { type CellKind, FIELD_PREFIX, LINK_COLUMNS, RECORD_COLUMNS, writeFields } from "../spreadsheet/format.ts";
import { type Links, linker } from "./links.ts";
import { byRoom, roomOf } from "./rooms.ts";

const FOR_IMPORT = ["type", "isPlace", "tagPaths", "ref", "parentRef"] as const;

interface Column {
  title: string;
  kind?: CellKind;
  read(thing: Thing): FieldValue | undefined;
}

/** A sheet of the things, with real numbers and dates, and one of the worth in each room. */
export function workbook(
  things: readonly Thing[],
  snapshot: Snapshot,
  currency: string,
  notes: string[],
): Promise<Buffer> {
  const columns = columnsFor(things, snapshot, currency);
  const widths = columns.map(({ title, read }) =>
    Math.max(title.length, ...things.slice(0, 500).map((thing) => String(read(thing) ?? "").length)),
  );
  const items = things.filter((thing) => !thing.isPlace);
  const totals = [...byRoom(items, snapshot), roomOf("Total", items)].map(({ name, worth, insured }) => [
    cell(name),
    cell(worth.count),
    cell(worth.total, "money"),
    cell(insured, "money"),
    cell(worth.unpriced),
  ]);
  const summaryTitles = ["Room", "Items still owned", `Worth (${currency})`, `Insured (${currency})`, "With no price"];
  return writeExcelFile([
    {
      sheet: "Items",
      data: [
        columns.map(({ title }) => heading(title)),
        ...things.map((thing) => columns.map(({ read, kind }) => cell(read(thing), kind))),
      ],
      columns: widths.map((width) => ({ width: Math.min(45, width + 3) })),
      stickyRowsCount: 1,
    },
    {
      sheet: "Summary",
      data: [summaryTitles.map(heading), ...totals, [], ...notes.map((note) => [cell(note)])],
      columns: summaryTitles.map((_, at) => ({ width: at === 0 ? 30 : 18 })),
    },
  ]).toBuffer();
}

function columnsFor(things: readonly Thing[], snapshot: Snapshot, currency: string): Column[] {
  const record = RECORD_COLUMNS.map(({ header, key, kind }): Column => {
    const words = header.slice("HB.".length).replaceAll("_", " ").replace(" id", " ID");
    const read = (thing: Thing): FieldValue | undefined =>
      kind === "money" ? storedValue(thing, key) || undefined : storedValue(thing, key);
    return { title: words.replace(/^./, (letter) => letter.toUpperCase()), kind, read };
  });
  const fields = new Map(things.map((thing) => [thing, customFieldsOf(thing)]));
  const fieldHeaders = new Set([...fields.values()].flatMap(({ values }) => [...values.keys()]));
  const linksOf = linker(snapshot);
  const links = new Map(things.map((thing) => [thing, linksOf(thing)]));
  const link = (title: string, key: keyof Links): Column => ({ title, read: (thing) => links.get(thing)?.[key] });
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
  const typed = fields.map(fieldValue);
  return { values: new Map([...cells.keys()].map((header, at) => [header, typed[at]])), types };
}

function heading(value: string): Cell {
  return { value, type: String, fontWeight: "bold", backgroundColor: COLORS.wash };
}

/** Text has the text format too, so that it stays text when someone edits the cell. */
function cell(value: FieldValue | undefined, kind?: CellKind): Cell {
  if (value === undefined || value === "") return null;
  if (typeof value !== "string") return kind === "money" ? { value, format: "#,##0.00" } : value;
  // Excel's calendar has no earlier days, and counts the first two months of 1900 wrongly.
  if (kind === "day" && value >= "1900-03") return { value: new Date(value), format: "yyyy-mm-dd" };
  // Excel reads _x0041_ as a character's code, unless its underscore is written as one.
  return { value: value.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_"), type: String, format: "@" };
}
