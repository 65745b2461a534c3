import { addPeriod, type Period } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { clip, nameKey, plural, quote } from "../base/text.ts";
import { fieldKey } from "../changes/slots.ts";
import { assetNumber, formatAssetId, isUuid } from "../homebox/ids.ts";
import { FIELD_TEXT_BYTES, NOTES_BYTES } from "../homebox/limits.ts";
import { FIELD_PREFIX, fieldTypesOf, RECORD_COLUMNS, splitList, splitPaths } from "../spreadsheet/format.ts";
import { LIFETIME, type Reader, type Reading, startOf, type Value } from "./cells.ts";
import { type Column, type Layout, LINK, type Origin } from "./columns.ts";
import { FIELD_TARGET, ID_FIELDS, type RecordKey, type Target } from "./headings.ts";
import type { Remarks } from "./problems.ts";
import { type Cell, type Line, type Position, textOf } from "./table.ts";

export interface RowField {
  /** The slot that it goes into. */
  key: string;
  name: string;
  text: string;
  type?: string;
  /** It holds the text of a flawed cell, which was meant for this slot. */
  keptFor?: string;
}

/** What one row says about a thing. A blank cell says nothing. */
export interface Row extends Position {
  values: Partial<Record<RecordKey, Cell>>;
  /** Where it is: a cell for each column, from the outside in. */
  location: string[];
  tags: string[];
  fields: RowField[];
  /** The slots whose cells were mended or left empty. The row never replaces what Homebox has in these. */
  mended: string[];
  /** The year or month of a purchase whose day is not given. */
  boughtIn?: string;
  tagPaths?: string[][];
  type?: string;
  isPlace?: boolean;
  /** The id that it had in the Homebox that it was exported from. */
  uuid?: string;
  ref?: string;
  parentRef?: string;
}

/** The values of a row's cells, for the targets that have one column each. */
type Given = Partial<Record<Target, Value>>;

export const AS_WRITTEN = "(as written)";
const MAX_TAGS = 100;
const MAX_BORROWED_CHARACTERS = 60;
/** The slots that these targets end up in. */
const SLOTS: Partial<Record<Target, string>> = {
  totalPrice: "purchasePrice",
  warrantyMonths: "warrantyExpires",
  warrantyYears: "warrantyExpires",
};

/** Nothing, if the row neither names a thing nor has the id of one. */
export function readRow(line: Line, layout: Layout, readers: Map<Column, Reader>, remarks: Remarks): Row | undefined {
  const { number, sheet, cells } = line;
  const row: Row = { number, sheet, values: {}, location: [], tags: [], fields: [], mended: [] };
  const given: Given = {};
  const custom: [Column, Value | undefined][] = [];
  const flawed: [Column, Reading][] = [];
  for (const column of layout.columns) {
    const { target, index } = column;
    const reading = (readers.get(column) as Reader)(cells[index] ?? "");
    const { value, flaw, within } = reading;
    if (flaw) flawed.push([column, reading]);
    if (within && target === "purchaseDate") row.boughtIn = within;
    if (target.startsWith(FIELD_TARGET)) custom.push([column, value]);
    else if (value === undefined) continue;
    // Unlike `push`, `concat` leaves no spare room in each of 20,000 arrays.
    else if (target === "location") row.location = row.location.concat(String(value));
    else if (target === "tags" || target === "category")
      row.tags = row.tags.concat(tagsIn(String(value), column, layout.origin));
    else given[target] = value;
  }
  for (const { key } of RECORD_COLUMNS) if (given[key] !== undefined) row.values[key] = given[key] as Cell;
  addFields(row, custom, String(given.fieldTypes ?? ""));
  addLinks(row, given, layout.origin);
  if (!(row.values.name ?? row.values.assetId ?? row.uuid ?? row.ref) && !borrowName(row, remarks)) {
    remarks.add("Skipped, with no name", row, cells.map(textOf).filter(Boolean).join(", "));
    return undefined;
  }
  for (const [column, reading] of flawed) keepText(row, column, textOf(cells[column.index]), reading, remarks);
  addUnitPrice(row, given, remarks);
  addWarranty(row, given);
  return row;
}

function tagsIn(text: string, { target }: Column, origin: Origin): string[] {
  const hasCommas = target === "tags" && origin !== "own" && origin !== "homebox" && !text.includes(";");
  const names = splitList(hasCommas ? text.replace(/[,|\n]/g, ";") : text);
  if (names.length > MAX_TAGS) throw new Failure(`it has too many tags: the limit is ${MAX_TAGS} tags.`);
  return names;
}

function addField(row: Row, name: string, text: string, { type, keptFor }: Partial<RowField> = {}): void {
  row.fields.push({ key: fieldKey(name), name, text, type, keptFor });
}

/** Our export lists the fields that are blank or not text in a cell of their own. */
function addFields(row: Row, custom: [Column, Value | undefined][], typesCell: string): void {
  const types = new Map([...fieldTypesOf(typesCell)].map(([header, type]) => [nameKey(header), type]));
  for (const [{ target, heading }, value = ""] of custom) {
    const type = types.get(nameKey(heading.replace(/^(HB\.field\.)?/i, FIELD_PREFIX)));
    if (value !== "" || type) addField(row, target.slice(FIELD_TARGET.length), String(value), { type });
  }
}

/** The row's ids, and what it says about other records. */
function addLinks(row: Row, given: Given, origin: Origin): void {
  const text = (target: Target): string | undefined => given[target]?.toString().trim();
  const [, page, uuid] = /(?:^|\/(item|location)\/)([\da-f-]{36})\b/i.exec(text("url") ?? "") ?? [];
  row.ref = text("ref");
  row.uuid = (row.ref && isUuid(row.ref) && origin === "own" ? row.ref : uuid)?.toLowerCase();
  row.isPlace = (given.isPlace as boolean | undefined) ?? (page ? page.toLowerCase() === "location" : undefined);
  row.parentRef = text("parentRef");
  row.type = text("type");
  if (given.tagPaths) row.tagPaths = splitPaths(String(given.tagPaths));

  const code = text("assetId");
  const number = code ? assetNumber(code) : undefined;
  if (code) row.values.assetId = number ? formatAssetId(number) : undefined;
  // Another program's code, such as "TV-01", cannot be Homebox's number.
  if (code && number === undefined) addField(row, ID_FIELDS.assetTag, code);
  // Homebox's API cannot store an import reference.
  if (row.ref && !row.uuid) addField(row, ID_FIELDS.ref, row.ref);
}

/** Snipe-IT, for one, shows the model where an asset has no name. */
function borrowName(row: Row, remarks: Remarks): boolean {
  const { description, modelNumber } = row.values;
  const words = LINK.test(String(description)) ? undefined : description;
  const text = row.fields.find(({ name }) => /^model/i.test(name))?.text ?? words ?? modelNumber ?? description;
  if (!text) return false;
  row.values.name = clip(String(text).replace(/\s+/g, " "), MAX_BORROWED_CHARACTERS);
  row.mended.push("name");
  remarks.add("Has no name, and goes by its description or model", row);
  return true;
}

/** Nothing of a flawed cell is lost: the preview names it, and its text goes on the thing. */
function keepText(row: Row, { target, heading }: Column, text: string, reading: Reading, remarks: Remarks): void {
  const slot = target.startsWith(FIELD_TARGET)
    ? fieldKey(target.slice(FIELD_TARGET.length))
    : (SLOTS[target] ?? target);
  const asDescription = target === "name" && !row.values.description && Buffer.byteLength(text) <= NOTES_BYTES;
  remarks.add(
    `${quote(heading)} ${reading.flaw}${reading.value === undefined ? ", and is left empty" : ""}`,
    row,
    text,
  );
  row.mended.push(slot);
  if (asDescription) {
    remarks.add("Its whole name is kept as its description", row);
    row.values.description = text;
    row.mended.push("description");
    return;
  }
  const name = `${clip(heading.replace(/\s+/g, " "), MAX_BORROWED_CHARACTERS)} ${AS_WRITTEN}`;
  for (let rest = reading.within ?? text; rest !== ""; ) {
    const piece = startOf(rest, FIELD_TEXT_BYTES);
    addField(row, name, piece, { keptFor: slot });
    rest = rest.slice(piece.length);
  }
}

function addUnitPrice(row: Row, { totalPrice }: Given, remarks: Remarks): void {
  const { values, mended } = row;
  if (totalPrice === undefined || values.purchasePrice !== undefined) return;
  if (values.quantity !== 0) {
    values.purchasePrice = Math.round((Number(totalPrice) / Number(values.quantity ?? 1)) * 1e4) / 1e4;
    if (mended.includes("quantity")) mended.push("purchasePrice");
  } else if (totalPrice) remarks.add("The quantity is 0, so the total gives no unit price and is not stored", row);
}

/** A period counts from the day of purchase. Where that is not known, it is kept in words. */
function addWarranty({ values, boughtIn }: Row, { warrantyExpires: end, warrantyMonths, warrantyYears }: Given): void {
  if (end === LIFETIME) values.lifetimeWarranty = true;
  if (end === LIFETIME || typeof end === "object") values.warrantyExpires = undefined;
  const months = Math.round(Number(warrantyMonths ?? 0) || Number(warrantyYears ?? 0) * 12);
  const period: Period = typeof end === "object" ? end : { count: months, unit: "month" };
  if (period.count === 0 || values.warrantyExpires) return;
  if (values.purchaseDate && !boughtIn) values.warrantyExpires = addPeriod(String(values.purchaseDate), period);
  else values.warrantyDetails ??= plural(period.count, period.unit);
}
