/** From a file's sheets to one list of rows. */
import { Failure } from "../base/failure.ts";
import { didYouMean, nameKey, plural, quote } from "../base/text.ts";
import { readersFor, type Styles } from "./cells.ts";
import {
  type Column,
  columnAt,
  ignoredIn,
  type Layout,
  layoutOf,
  type Mapping,
  mapped,
  namesThings,
  type Origin,
} from "./columns.ts";
import { signsIn } from "./currencies.ts";
import { meaningOf } from "./headings.ts";
import { outline } from "./outline.ts";
import { Problems, Remarks, some } from "./problems.ts";
import { isRoom } from "./rooms.ts";
import { type Row, readRow } from "./rows.ts";
import { checkRows, columnLetters, isBlank, type Line, type Table, textOf } from "./table.ts";

export interface SheetOptions extends Styles {
  mapping?: Mapping;
  sheet?: string;
}

/** All that a file says, and how it was understood. */
export interface Listing {
  origin: Origin;
  rows: Row[];
  columns: Column[];
  ignored: string[];
  /** The codes and symbols that its prices have. */
  currencies: Set<string>;
  notes: string[];
  remarks: Remarks;
}

/** A sheet's name and the headings among its rows are read as two more columns, so `mapping` works on them too. */
const SHEET_COLUMN = "(sheet)";
const HEADING_COLUMN = "(heading)";
const MAX_VALUES = 1_000_000;
const NO_LIST =
  /\b(summary|totals?|overview|dashboard|instructions|lookups?|template|examples?|wish ?list|sold|donat\w+|disposed|ubersicht|zusammenfassung|resumen?)\b|^(all( items)?|master( list)?)$/;
const NO_ROOM =
  /^(sheet|tabelle|feuille?|hoja|foglio|blad|planilha|лист|table|page|)[ \d()]*$|\b(inventory|items|list|data|contents)\b/;

/** Reads every sheet that lists things. Refuses a file that cannot be read without guessing, with all that is wrong. */
export function listingOf({ tables, notes }: { tables: Table[]; notes: string[] }, options: SheetOptions): Listing {
  const { mapping = [], sheet } = options;
  const all = tables.filter(({ lines }) => lines.length > 0).map((table) => layoutOf(table, mapping));
  const lists = listsAmong(all);
  const layouts = sheet && tables[0]?.name ? [sheetNamed(sheet, all)] : lists;
  checkLayouts(layouts, mapping);

  const problems = new Problems();
  const remarks = new Remarks();
  const ignored = [...new Set(layouts.flatMap(ignoredIn))];
  for (const layout of layouts) {
    const { name = "", lines, separator } = layout.table;
    if (layouts.length > 1) for (const line of lines) line.sheet = name;
    const headings = outline(layout, remarks);
    layout.body = [...headings.keys()];
    if (separator) checkWidths(layout, problems, remarks);
    const namesGroup =
      layout.origin === "person" && (isRoom(name) || (lists.length > 1 && !NO_ROOM.test(nameKey(name))));
    const inner = groupColumn(layout, HEADING_COLUMN, (line) => headings.get(line), mapping);
    const outer = groupColumn(layout, SHEET_COLUMN, () => (namesGroup ? name : undefined), mapping);
    layout.columns.unshift(...outer, ...inner);
  }
  const readers = readersFor(layouts, options, problems);
  const rows = layouts.flatMap((layout) =>
    layout.body.flatMap((line) => problems.within(line, () => readRow(line, layout, readers, remarks)) ?? []),
  );
  problems.refuseIfAny();

  const { origin } = layouts[0] as Layout;
  const columns = layouts.flatMap((layout) => layout.columns);
  const currencies = new Set(layouts.flatMap(currenciesIn));
  return { origin, rows, columns, ignored, currencies, remarks, notes: [...notes, ...sheetsNote(tables, layouts)] };
}

/** The sheet with the best headings, and those like it. A summary would count everything twice. */
function listsAmong(layouts: Layout[]): Layout[] {
  const filled = layouts.filter(({ columns, body }) => namesThings(columns) && body.length > 0);
  const lists = filled.filter(({ table }) => !NO_LIST.test(nameKey(table.name ?? "")));
  const [best] = ([lists, filled].find(({ length }) => length > 0) ?? layouts).toSorted((a, b) => b.score - a.score);
  if (!best) throw new Failure("It is empty.");
  const isAlike = ({ origin, headings }: Layout): boolean => {
    const written = headings.filter(Boolean);
    const familiar = written.filter((heading) => meaningOf(heading) || best.headings.includes(heading));
    return origin === best.origin && familiar.length * 2 > written.length;
  };
  return lists.includes(best) ? lists.filter(isAlike) : [best];
}

function sheetNamed(name: string, layouts: Layout[]): Layout {
  const found = layouts.find(({ table }) => nameKey(table.name ?? "") === nameKey(name));
  if (found) return found;
  throw new Failure(
    `There is no sheet ${quote(name)} with rows. There are: ${listed(layouts.map(({ table }) => table.name))}.`,
  );
}

function sheetsNote(tables: Table[], layouts: Layout[]): string[] {
  const read = layouts.map(({ table }) => table);
  const others = tables.filter((table) => table.lines.length > 0 && !read.includes(table));
  const hidden = tables.filter(({ isHidden }) => isHidden);
  const namesOf = (sheets: Table[]): string => listed(sheets.map(({ name }) => name));
  const sentences = [`Sheets read: ${namesOf(read)}.`];
  if (others.length > 0) sentences.push(`Not read: ${namesOf(others)}. Pass sheet for one of those.`);
  if (hidden.length > 0) sentences.push(`Hidden, so not read: ${namesOf(hidden)}.`);
  return tables.length > 1 ? [sentences.join(" ")] : [];
}

function checkLayouts(layouts: Layout[], mapping: Mapping): void {
  const lines = layouts.flatMap(({ body }) => body);
  checkRows(lines.length);
  if (lines.reduce((count, { cells }) => count + cells.filter((cell) => cell !== "").length, 0) > MAX_VALUES)
    throw new Failure("It has too many filled cells: the limit is 1 million. Import it in parts.");

  const [{ columns, header, headings }] = layouts as [Layout];
  const known = layouts.flatMap((layout) => layout.headings.flatMap((heading, at) => [heading, columnLetters(at)]));
  for (const { column } of mapping) {
    if ([...known, SHEET_COLUMN, HEADING_COLUMN].some((name) => nameKey(name) === nameKey(column))) continue;
    throw new Failure(
      `mapping: there is no column ${quote(column)}.${didYouMean(column, headings)} There are: ${listed(headings)}.`,
    );
  }
  if (!namesThings(columns)) {
    throw new Failure(
      `No column holds the things' names. Row ${header.number} was taken for the headings: ${listed(headings)}. ` +
        `Say which it is, as in mapping=[{"column":${quote(headings.find(Boolean) ?? "A")},"field":"name"}], ` +
        "or put a row of headings above the data.",
    );
  }
  if (lines.length === 0) throw new Failure(`It has headings in row ${header.number}, and no rows below them.`);
}

/** An unquoted separator shifts every cell after it. A short row is common, since editors drop empty ends. */
function checkWidths({ headings, body }: Layout, problems: Problems, remarks: Remarks): void {
  const allAreWide = body.every(({ cells }) => cells.length === body[0]?.cells.length);
  const needed = headings.findLastIndex(Boolean) + 1;
  for (const line of body) {
    const { cells } = line;
    if (cells.length < needed) remarks.add("Fewer cells than headings, so the last columns count as blank", line);
    if (cells.length <= headings.length || (allAreWide && cells.slice(headings.length).every(isBlank))) continue;
    const cause = "A cell that holds the separator needs quotes around it.";
    problems.add(`it has ${cells.length} cells, and there are ${plural(headings.length, "heading")}. ${cause}`, line);
  }
}

/** Writes each row's group into a new column. Groups are places, but beside a column of rooms they are categories. */
function groupColumn(
  layout: Layout,
  heading: string,
  groupOf: (line: Line) => string | undefined,
  mapping: Mapping,
): Column[] {
  const { body, columns, headings } = layout;
  const groups = [...new Set(body.flatMap((line) => groupOf(line) ?? []))];
  if (groups.length === 0) return [];
  const withinRooms = meaningOf("sublocation")?.rank ?? 0;
  const hasRooms = columns.some(
    ({ target, rank, index }) => target === "location" && rank < withinRooms && body.some(({ cells }) => cells[index]),
  );
  const target = hasRooms && !groups.some(isRoom) ? "category" : "location";
  const index = body.reduce((width, { cells }) => Math.max(width, cells.length), headings.length);
  for (const line of body) line.cells[index] = groupOf(line) ?? "";
  const column = columnAt(index, heading, mapped([heading], mapping, { target, rank: 0 }));
  return column ? [column] : [];
}

function currenciesIn({ columns, body }: Layout): string[] {
  return columns.flatMap(({ kind, target, index, heading }) => {
    if (kind !== "money" && target !== "currency") return [];
    const texts = new Set(body.map(({ cells }) => textOf(cells[index])));
    return [heading, ...texts].flatMap((text) => signsIn(target === "currency" ? text.toUpperCase() : text));
  });
}

function listed(names: (string | undefined)[]): string {
  return some(
    names.flatMap((name) => (name ? quote(name) : [])),
    40,
  );
}
