/**
 * The CSV that `reporting_export` writes and the importer reads back: Homebox's `HB.` columns, and a few more that
 * Homebox ignores. UTF-8 with a byte-order mark, commas, CRLF. Days are `YYYY-MM-DD`, numbers have a decimal point,
 * flags are `true` or `false`. A blank cell is an empty value, or zero for a price. Sold and archived things are
 * rows like any other. Files and maintenance are not in it.
 */
import type { entityUpdateFields } from "../../generated/fields.ts";
import { type KeyType, SETTABLE_KEYS } from "../inventory/fields.ts";
import { type Field, fieldValue } from "../inventory/thing.ts";

export type CellKind = "text" | "number" | "money" | "day" | "flag";

export function cellKindOf(type: KeyType): CellKind {
  return type === "code" || type === "reference" ? "text" : type;
}

/** The columns that hold one property of a record each: `serialNumber` is under `HB.serial_number`. */
export const RECORD_COLUMNS = SETTABLE_KEYS.flatMap(({ property, type }) => {
  if (!property) return [];
  const header = `HB.${property.replace(/[A-Z]/g, "_$&").toLowerCase()}`;
  return { header, key: property as keyof typeof entityUpdateFields, kind: cellKindOf(type) };
});

export const LINK_COLUMNS = {
  /** The places above the row, from the top, without containing items and without the row itself: `joinPath`. */
  location: "HB.location",
  /** The name of the item that directly holds the row. For people only. */
  inside: "HB.inside",
  /** Each tag's own name: `joinList`. This column decides which tags a row has. */
  tags: "HB.tags",
  /** For each of those that has a parent or a namesake, its path from the top: `joinPaths`. */
  tagPaths: "HB.tag_paths",
  /** The entity type's name. */
  type: "HB.type",
  /** `true` for a place. Places are rows only when the export asked for them. */
  isPlace: "HB.is_location",
  /** The record's UUID where it was exported. */
  ref: "HB.import_ref",
  /**
   * The direct parent's UUID, where `HB.location` cannot name it: it is an item, is inside one, or shares its path
   * with another place. Its row may come later, or be missing from a filtered export; then `HB.location` stands.
   */
  parentRef: "HB.parent_import_ref",
  /** What a row's `HB.field.` cells cannot say: see `writeFields`. */
  fieldTypes: "HB.custom_types",
  /** The record's page. For people only. */
  url: "HB.url",
} as const;

const FORMULA_START = String.raw`\s*[=+\-@＝＋－＠]|[\t\r]`;
/** What a spreadsheet would damage as a number: `007`, twelve digits or more, `12E3`. */
const FRAGILE_NUMBER = String.raw`(?:0\d+|\d{12,}|\d+[eE]\d+)$`;
const AT_RISK = new RegExp(`^'*(?:${FORMULA_START}|${FRAGILE_NUMBER})`);

/** For a CSV whose cells have no known type, in which a negative number must stay a number. */
export const FORMULA = new RegExp(String.raw`^(?!-\d+(\.\d+)?$)(?:${FORMULA_START})`);

/** Puts an apostrophe before text at risk. It applies to whole cells of text, after any joining. */
export function guard(text: string): string {
  return AT_RISK.test(text) ? `'${text}` : text;
}

/** Undoes `guard` exactly, and leaves any other apostrophe alone. */
export function unguard(cell: string): string {
  return cell.startsWith("'") && AT_RISK.test(cell) ? cell.slice(1) : cell;
}

/** A backslash before a separator or another backslash makes it part of the name. Any other backslash is itself. */
function escapeName(name: string, separators: string): string {
  return name.replace(new RegExp(`[\\\\${separators}]`, "g"), "\\$&");
}

function unescapeName(text: string): string {
  return text.replace(/\\([\\/;#=])/g, "$1");
}

function splitEscaped(cell: string, separator: string): string[] {
  const parts = cell.match(new RegExp(`(?:\\\\[\\\\/;#=]|[^${separator}])+`, "g")) ?? [];
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** `Garage / In\/out tray` */
export const joinPath = (names: string[]): string => names.map((name) => escapeName(name, "/")).join(" / ");
export const splitPath = (cell: string): string[] => splitEscaped(cell, "/").map(unescapeName);

/** `Tools; Nuts\; bolts`. A slash here is part of the name. */
export const joinList = (names: string[]): string => names.map((name) => escapeName(name, ";")).join("; ");
export const splitList = (cell: string): string[] => splitEscaped(cell, ";").map(unescapeName);

/** `Electronics / Audio; Outdoors / Camping` */
export const joinPaths = (paths: string[][]): string =>
  paths.map((names) => names.map((name) => escapeName(name, "/;")).join(" / ")).join("; ");
export const splitPaths = (cell: string): string[][] => splitEscaped(cell, ";").map(splitPath);

export const FIELD_PREFIX = "HB.field.";

export type CsvField = Omit<Field, "id">;

/**
 * A row's custom fields, as unguarded cells by header. The second field of one name goes under `HB.field.NAME #2`.
 * `types` is the `HB.custom_types` cell, which lists the fields that are not text or are blank: `Watts=number; Note=text`.
 */
export function writeFields(fields: readonly CsvField[]): { cells: Map<string, string>; types: string } {
  const cells = new Map<string, string>();
  const types: string[] = [];
  for (const field of fields) {
    const { name, type } = field;
    const first = name.replace(/\\(?=[\\/;#=])|#(?=\d+$)/g, "\\$&");
    let column = first;
    for (let copy = 2; cells.has(FIELD_PREFIX + column); copy++) column = `${first} #${copy}`;
    const value = String(fieldValue(field));
    cells.set(FIELD_PREFIX + column, value);
    if (type !== "text" || value === "") types.push(`${escapeName(column, ";=")}=${type}`);
  }
  return { cells, types: types.join("; ") };
}

/** The field's name in an `HB.field.` header. */
export function fieldNameOf(header: string): string {
  return unescapeName(header.slice(FIELD_PREFIX.length).replace(/ #\d+$/, ""));
}

/** The types in an `HB.custom_types` cell, by header. A field not in it is text, and is absent if its cell is blank. */
export function fieldTypesOf(cell: string): Map<string, string> {
  return new Map(
    splitEscaped(cell, ";").map((entry) => {
      const at = entry.lastIndexOf("=");
      return [FIELD_PREFIX + unescapeName(entry.slice(0, at)), entry.slice(at + 1)];
    }),
  );
}
