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
  likelyNames,
  type Mapping,
  mapped,
  mayStandIn,
  namesThings,
  type Origin,
  sideBySide,
} from "./columns.ts";
import { signsIn } from "./currencies.ts";
import { meaningOf } from "./headings.ts";
import { outline } from "./outline.ts";
import { Problems, Remarks, some } from "./problems.ts";
import { isRoom, isSomewhere } from "./rooms.ts";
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
const NOT_OWNED = /\b(wish ?list|to buy|sold|donat\w+|disposed|discarded|given away)\b/;
const NO_LIST =
  /\b(summary|totals?|overview|dashboard|instructions|lookups?|template|examples?|ubersicht|zusammenfassung|resumen?)\b|^(all( items)?|master( list)?)$/;
const NO_ROOM =
  /^(sheet|tabelle|feuille?|hoja|foglio|blad|planilha|лист|table|page|)[ \d()]*$|\b(inventory|items|list|data|contents)\b/;

/** Reads every sheet that lists things. Refuses a file that cannot be read without guessing, with all that is wrong. */
export function listingOf({ tables, notes }: { tables: Table[]; notes: string[] }, options: SheetOptions): Listing {
  const { mapping = [], sheet } = options;
  const filled = tables.filter(({ lines }) => lines.length > 0);
  const all = filled.flatMap(sideBySide).map((table) => layoutOf(table, mapping));
  const lists = listsAmong(all);
  const layouts = sheet && tables[0]?.name ? sheetNamed(sheet, all) : lists;
  checkLayouts(layouts, mapping);

  const problems = new Problems();
  const remarks = new Remarks();
  const ignored = [...new Set(layouts.flatMap(ignoredIn))];
  for (const layout of layouts) {
    const { name = "", lines, separator } = layout.table;
    if (namesOf(layouts).length > 1) for (const line of lines) line.sheet = name;
    const headings = outline(layout, remarks);
    layout.body = [...headings.keys()];
    if (separator) checkWidths(layout, problems, remarks);
    const namesGroup =
      layout.origin === "person" && (isRoom(name) || (namesOf(lists).length > 1 && !NO_ROOM.test(nameKey(name))));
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
  const said = [...notes, ...sheetsNote(tables, namesOf(layouts)), ...new Set(layouts.flatMap(quantityNote))];
  if (layouts.length > namesOf(layouts).length) said.push("Tables that stand side by side are all read.");
  return { origin, rows, columns, ignored, currencies, remarks, notes: said };
}

function namesOf(layouts: Layout[]): string[] {
  return [...new Set(layouts.map(({ table }) => table.name ?? ""))];
}

/** "No." may count the things or number the rows. Only counts repeat. */
function quantityNote({ columns, headings, body }: Layout): string[] {
  const repeats = (index: number): boolean => {
    const numbers = body.map(({ cells }) => Number(cells[index])).filter(Boolean);
    return new Set(numbers).size < numbers.length;
  };
  const likely = headings.filter(
    (heading, at) => /qty|quantit/i.test(heading) || (/^(no\.?|#|number|amount)$/i.test(heading) && repeats(at)),
  );
  if (likely.length === 0 || columns.some(({ target }) => target === "quantity")) return [];
  return [`No column is read as the quantity, so each new thing counts as 1. To change that, map ${listed(likely)}.`];
}

/** The sheet with the best headings, and those like it. A summary would count everything twice. */
function listsAmong(all: Layout[]): Layout[] {
  const owned = all.filter(({ table }) => !NOT_OWNED.test(nameKey(table.name ?? "")));
  const layouts = owned.length > 0 ? owned : all;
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

function sheetNamed(name: string, layouts: Layout[]): Layout[] {
  const found = layouts.filter(({ table }) => nameKey(table.name ?? "") === nameKey(name));
  if (found.length > 0) return found;
  throw new Failure(`There is no sheet ${quote(name)} with rows. There are: ${listed(namesOf(layouts))}.`);
}

function sheetsNote(tables: Table[], read: string[]): string[] {
  const others = tables.flatMap(({ name = "", lines }) => (lines.length > 0 && !read.includes(name) ? name : []));
  const hidden = tables.filter(({ isHidden }) => isHidden).map(({ name }) => name);
  const sentences = [`Sheets read: ${listed(read)}.`];
  if (others.length > 0) sentences.push(`Not read: ${listed(others)}. Pass sheet for one of those.`);
  if (hidden.length > 0) sentences.push(`Hidden, so not read: ${listed(hidden)}.`);
  return tables.length > 1 ? [sentences.join(" ")] : [];
}

function checkLayouts(layouts: Layout[], mapping: Mapping): void {
  const lines = layouts.flatMap(({ body }) => body);
  checkRows(lines.length);
  if (lines.reduce((count, { cells }) => count + cells.filter((cell) => cell !== "").length, 0) > MAX_VALUES)
    throw new Failure("It has too many filled cells: the limit is 1 million. Import it in parts.");

  const [first] = layouts as [Layout];
  const { columns, header, headings } = first;
  const known = layouts.flatMap((layout) => layout.headings.flatMap((heading, at) => [heading, columnLetters(at)]));
  for (const { column } of mapping) {
    if ([...known, SHEET_COLUMN, HEADING_COLUMN].some((name) => nameKey(name) === nameKey(column))) continue;
    throw new Failure(
      `mapping: there is no column ${quote(column)}.${didYouMean(column, headings)} There are: ${listed(headings)}.`,
    );
  }
  const hasModels = columns.some((column) => column.target === "modelNumber" && mayStandIn(column, first));
  if (!namesThings(columns) && !hasModels) {
    // Mapping a cell of the data as a heading would lose its row and those above it.
    if (columns.length === 0 && headings.some((heading) => /^[\d.,]+$/.test(heading)))
      throw new Failure("It has no row of headings. Put one above the data, such as Name, Quantity, Location.");
    const example = headings[likelyNames(first) ?? -1] || "HEADING";
    throw new Failure(
      `No column holds the things' names. Row ${header.number} was taken for the headings: ${listed(headings)}. ` +
        `Say which it is, as in mapping=[{"column":${quote(example)},"field":"name"}], ` +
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

/** Writes each row's group into a new column. Beside a column of rooms, groups are categories. */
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
  // Headings as often sort things by kind, so one of them must plainly be a place.
  const arePlaces = hasRooms ? groups.some(isRoom) : heading === SHEET_COLUMN || groups.some(isSomewhere);
  const target = arePlaces ? "location" : "category";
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
