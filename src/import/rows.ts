import { addPeriod, type Period } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { nameKey, plural, quote, squash } from "../base/text.ts";
import { fieldKey } from "../changes/slots.ts";
import { assetNumber, formatAssetId, isUuid } from "../homebox/ids.ts";
import { checkTexts } from "../homebox/limits.ts";
import { FIELD_PREFIX, fieldTypesOf, splitList, splitPaths } from "../spreadsheet/format.ts";
import { LIFETIME, type Reader, readersFor, readFlag, type Styles } from "./cells.ts";
import { type Column, type Layout, layoutOf, type Mapping } from "./columns.ts";
import { FIELD_TARGET, ID_FIELDS, type RecordKey } from "./headings.ts";
import { currencyIn } from "./numbers.ts";
import { Problems, Remarks } from "./problems.ts";
import { skipper } from "./skipped.ts";
import { isBlank, type Line, type Table } from "./table.ts";

export interface RowField {
  /** The slot that it goes into. */
  key: string;
  name: string;
  text: string;
  type?: string;
}

/** What one row says about a thing. A blank cell says nothing. */
export interface Row {
  number: number;
  values: Partial<Record<RecordKey, string | number | boolean>>;
  /** Where it is: a cell for each column, from the outside in. */
  location: string[];
  tags: string[];
  fields: RowField[];
  tagPaths?: string[][];
  type?: string;
  isPlace?: boolean;
  /** The id that it had in the Homebox that it was exported from. */
  uuid?: string;
  ref?: string;
  parentRef?: string;
}

export interface Sheet extends Omit<Layout, "body"> {
  rows: Row[];
  /** How a column's numbers or dates were understood. */
  styles: Map<Column, string | undefined>;
  currencies: Set<string>;
  notes: string[];
  remarks: Remarks;
}

/** What bears on other values, and so waits until the whole row is read. */
interface Pending {
  totalPrice?: number;
  warranty?: Period;
  fieldTypes?: Map<string, string>;
}

/** This many characters fit any of Homebox's limits, in any script. */
const SURELY_SHORT = 80;
const MAX_TAGS = 100;
const ADVICE = "Correct the cells, or use mapping to ignore a column or to keep it as text in a custom field.";

/** Reads and checks every row, and refuses the file with all that is wrong in it. */
export function readSheet(table: Table, options: Styles & { mapping?: Mapping }): Sheet {
  const layout = layoutOf(table, options.mapping);
  const { body, ...shape } = layout;
  const problems = new Problems();
  const remarks = new Remarks();
  const currencies = new Set<string>();
  for (const { number } of table.lines)
    if (number < layout.header.number) remarks.add("Skipped, above the headings", number);
  const reasonToSkip = skipper(layout);
  const lines = body.filter((line) => {
    const reason = reasonToSkip(line);
    if (reason) remarks.add(`Skipped, ${reason}`, line.number);
    return !reason;
  });
  const whole = table.separator ? withRightWidth(lines, layout, problems, remarks) : lines;
  const readers = readersFor(layout, whole, table.separator, options, problems);
  // The types of custom fields are needed before their cells.
  const inOrder = layout.columns.toSorted(
    (a, b) => Number(b.target === "fieldTypes") - Number(a.target === "fieldTypes"),
  );
  const steps = inOrder.map((column) => ({
    column,
    read: readers.get(column)?.read as Reader,
    store: storerFor(column, layout, currencies),
  }));
  const nameHeading = layout.columns.find(({ target }) => target === "name")?.heading;
  const rows = whole.map(({ number, cells }) => {
    const row: Row = { number, values: {}, location: [], tags: [], fields: [] };
    const pending: Pending = {};
    for (const { column, read, store } of steps) {
      const cell = cells[column.index] ?? "";
      if (cell === "" && !pending.fieldTypes) continue;
      const currency = column.kind === "money" && currencyIn(String(cell));
      if (currency) currencies.add(currency);
      try {
        store(read(cell), row, pending);
      } catch (error) {
        problems.take(error, number, column.heading);
      }
    }
    if (pending.totalPrice && row.values.quantity === 0 && row.values.purchasePrice === undefined)
      remarks.add("The quantity is 0, so the total gives no unit price and is not stored", number);
    problems.within(number, () => finish(row, pending, layout), nameHeading);
    return row;
  });
  problems.refuseIfAny(ADVICE);
  const styles = new Map([...readers].map(([column, { remark }]) => [column, remark]));
  return { ...shape, rows, styles, currencies, notes: table.notes, remarks };
}

/** An unquoted separator shifts every cell after it. A short row is common, since editors drop empty ends. */
function withRightWidth(lines: Line[], { header }: Layout, problems: Problems, remarks: Remarks): Line[] {
  const width = header.cells.length;
  const allAreWide = lines.every(({ cells }) => cells.length === lines[0]?.cells.length);
  return lines.filter(({ number, cells }) => {
    if (cells.length < header.cells.findLastIndex((cell) => !isBlank(cell)) + 1)
      remarks.add("Fewer cells than headings, so the last columns count as blank", number);
    if (cells.length <= width || (allAreWide && cells.slice(width).every(isBlank))) return true;
    const cause = "A cell that holds the separator needs quotes around it.";
    problems.add(`it has ${cells.length} cells, and there are ${plural(width, "heading")}. ${cause}`, number);
    return false;
  });
}

type Storer = (value: ReturnType<Reader>, row: Row, pending: Pending) => void;

function storerFor(column: Column, layout: Layout, currencies: Set<string>): Storer {
  if (column.target.startsWith(FIELD_TARGET)) return fieldStorer(column);
  const store = valueStorer(column, layout, currencies);
  return (value, row, pending) => value !== undefined && store(value, row, pending);
}

function fieldStorer({ target, heading }: Column): Storer {
  const name = target.slice(FIELD_TARGET.length);
  const key = fieldKey(name);
  const typeKey = nameKey(heading.replace(/^(HB\.field\.)?/i, FIELD_PREFIX));
  return (value, row, { fieldTypes }) => {
    const type =
      fieldTypes?.get(typeKey) ?? (value === undefined || typeof value === "string" ? undefined : typeof value);
    if (value === undefined && !type) return;
    const text = String(value ?? "");
    checkTexts("field", { name, textValue: text });
    row.fields.push({ key, name, text, type });
  };
}

function valueStorer({ target, heading, kind }: Column, { origin }: Layout, currencies: Set<string>): Storer {
  const addTags = (row: Row, names: string[]): void => {
    if (names.length > MAX_TAGS) throw new Failure(`it has too many: the limit is ${MAX_TAGS} tags.`);
    for (const name of names) if (name.length > SURELY_SHORT) checkTexts("tag", { name });
    // Unlike `push`, this leaves no spare room in each of 20,000 arrays.
    row.tags = row.tags.concat(names);
  };
  const hasCommaLists = origin !== "own" && origin !== "homebox";
  const storers: Partial<Record<typeof target, Storer>> = {
    location(value, row) {
      row.location = row.location.concat(String(value));
    },
    category: (value, row) => addTags(row, splitList(String(value))),
    tags(value, row) {
      const text = String(value);
      addTags(row, splitList(hasCommaLists && !text.includes(";") ? text.replace(/[,|\n]/g, ";") : text));
    },
    tagPaths: (value, row) => Object.assign(row, { tagPaths: splitPaths(String(value)) }),
    isPlace(value, row) {
      row.isPlace =
        /^(folder|location|place)$/i.test(String(value)) || (!/^item/i.test(String(value)) && readFlag(String(value)));
    },
    url(value, row) {
      const [, page, uuid] = /(?:^|\/(item|location)\/)([\da-f-]{36})\b/i.exec(String(value).trim()) ?? [];
      if (uuid) row.uuid ??= uuid.toLowerCase();
      if (page) row.isPlace ??= page.toLowerCase() === "location";
    },
    assetId(value, row) {
      const number = assetNumber(String(value).trim());
      const assetId = number ? formatAssetId(number) : undefined;
      // Another program's code, such as "TV-01", cannot be Homebox's number.
      if (number === undefined) addId(row, ID_FIELDS.assetTag, String(value));
      else if (assetId) row.values.assetId = assetId;
    },
    warrantyExpires(value, row, pending) {
      if (value === LIFETIME) row.values.lifetimeWarranty = true;
      else if (typeof value === "object") pending.warranty = value;
      else row.values.warrantyExpires = value;
    },
    warrantyMonths: (value, _, pending) => Object.assign(pending, monthsOf(Number(value))),
    warrantyYears: (value, _, pending) => Object.assign(pending, monthsOf(Number(value) * 12)),
    totalPrice: (value, _, pending) => Object.assign(pending, { totalPrice: value }),
    fieldTypes(value, _, pending) {
      pending.fieldTypes = new Map([...fieldTypesOf(String(value))].map(([header, type]) => [nameKey(header), type]));
    },
    currency: (value) => currencies.add(squash(String(value)).toUpperCase()),
    orderStatus: () => {},
    inside: () => {},
  };
  const named = kind === "money" && currencyIn(heading);
  if (named) currencies.add(named);
  if (target === "type" || target === "ref" || target === "parentRef")
    return (value, row) => Object.assign(row, { [target]: String(value).trim() });
  return (
    storers[target] ??
    ((value, row) => {
      if (typeof value === "string" && value.length > SURELY_SHORT) checkTexts("entity", { [target]: value });
      row.values[target as RecordKey] = value as string | number | boolean;
    })
  );
}

function monthsOf(count: number): Pending {
  if (count > 1200) throw new Failure("a warranty of over 100 years is more likely a date in the wrong column.");
  return count >= 1 ? { warranty: { count: Math.round(count), unit: "month" } } : {};
}

function addId(row: Row, name: string, text: string): void {
  checkTexts("field", { textValue: text });
  row.fields.push({ key: fieldKey(name), name, text });
}

function finish(row: Row, { totalPrice, warranty }: Pending, { origin }: Layout): void {
  const { values, ref, fields } = row;
  if (ref && isUuid(ref) && origin === "own") row.uuid = ref.toLowerCase();
  // Homebox's API cannot store an import reference.
  if (ref && !row.uuid) addId(row, ID_FIELDS.ref, ref);
  if (totalPrice !== undefined && values.quantity !== 0)
    values.purchasePrice ??= Math.round((totalPrice / Number(values.quantity ?? 1)) * 1e4) / 1e4;
  if (warranty && values.purchaseDate) values.warrantyExpires ??= addPeriod(String(values.purchaseDate), warranty);
  else if (warranty && !values.warrantyExpires) values.warrantyDetails ??= plural(warranty.count, warranty.unit);
  // Snipe-IT shows the model where an asset has no name.
  if (origin === "snipe") values.name ??= fields.find(({ name }) => /^model/i.test(name))?.text ?? values.modelNumber;
  const isNamed = values.name ?? values.assetId ?? row.uuid ?? ref;
  if (!isNamed) {
    const [example] = [...Object.values(values), ...row.location].filter((value) => typeof value === "string");
    throw new Failure(`there is no name${example ? `, only such cells as ${quote(example)}` : ""}.`);
  }
}
