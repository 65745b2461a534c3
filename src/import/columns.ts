import { Failure } from "../base/failure.ts";
import { groupBy } from "../base/groups.ts";
import { didYouMean, nameKey, quote, squash } from "../base/text.ts";
import { type CellKind, FIELD_PREFIX, fieldNameOf, LINK_COLUMNS } from "../spreadsheet/format.ts";
import { FIELD_TARGET, kindOf, type Meaning, meaningOf, TARGET_NAMES, type Target } from "./headings.ts";
import { addLine, columnLetters, isBlank, type Line, MAX_TITLE_ROWS, type Table, textOf } from "./table.ts";

export type Mapping = { column: string; field: string }[];

export interface Column extends Meaning {
  index: number;
  heading: string;
  kind: CellKind;
  /** How its numbers or dates were understood, for the preview. */
  style?: string;
}

/** Who wrote the file. `own` is this server's export, whose text is taken exactly as it stands. */
export type Origin = "own" | "homebox" | "sortly" | "amazon" | "snipe" | "person";

export interface Layout {
  table: Table;
  origin: Origin;
  header: Line;
  headings: string[];
  /** How well its headings are known. */
  score: number;
  /** The rows below the headings. */
  body: Line[];
  columns: Column[];
}

const IDENTIFYING: Target[] = ["name", "assetId", "url", "ref"];
const USED_TOGETHER: Target[] = ["location", "category"];
const MAPPED = -2;
const MAX_HEADING_CHARACTERS = 300;
const MAX_SIDE_BY_SIDE = 6;
const SAMPLE_ROWS = 50;
export const LINK = /^https?:\/\//i;
const FIELD_HEADING = /^(HB\.)?field\.(?=.)/i;
const BARE_DATE = /^(date|datum|fecha)$/i;
const OF_BOOKS = /^(authors?|auteur|autor|isbn.*|publisher|artist)$/i;

/** Headings that only one program writes together. */
const MARKS: [Origin, string[]][] = [
  ["own", [LINK_COLUMNS.fieldTypes]],
  ["own", ["Sold notes", "Asset ID", "Total", "Tags"]],
  ["homebox", ["HB.name"]],
  ["homebox", ["Import Ref", "Labels"]],
  ["sortly", ["Entry Name"]],
  ["sortly", ["Sortly ID"]],
  ["amazon", ["Order ID", "Order Date", "Website", "Product Name"]],
  ["amazon", ["Order ID", "Purchase Price Per Unit"]],
  ["snipe", ["Asset Tag", "Purchase Cost"]],
];

/** What a heading means only in one program's files. */
const OWN_WORDS: Partial<Record<Origin, Record<string, Target>>> = {
  own: { inside: "inside" },
  sortly: { value: "totalPrice" },
  amazon: { website: "purchaseFrom" },
  snipe: { warranty: "warrantyMonths" },
};

/** The opening row with the most known headings. Failing any, the widest. */
export function findHeader(lines: Line[], mapping: Mapping = []): { at: number; score: number } {
  const named = new Set(mapping.map(({ column }) => nameKey(column)));
  const scores = lines.slice(0, MAX_TITLE_ROWS + 1).map((line) => {
    const headings = headingsOf(line).filter(Boolean);
    const known = new Set(
      headings.flatMap((heading) => {
        if (named.has(nameKey(heading))) return heading;
        return FIELD_HEADING.test(heading) ? heading : (meaningOf(heading)?.target ?? []);
      }),
    );
    return known.size + headings.length / (headings.length + 1);
  });
  const score = Math.max(0, ...scores);
  return { at: scores.indexOf(score), score };
}

export function layoutOf(table: Table, mapping: Mapping = []): Layout {
  const { at, score } = findHeader(table.lines, mapping);
  const header = table.lines[at] ?? { number: 1, cells: [] };
  const body = table.lines.slice(at + 1);
  const headings = headingsOf(header);
  const origin = originOf(headings);
  const all = headings.flatMap((text, index) => {
    const letters = columnLetters(index);
    const byLetter = headings.some((other) => nameKey(other) === nameKey(letters)) ? [] : [letters];
    const names = headings.indexOf(text) === index ? [text, ...byLetter] : byLetter;
    return columnAt(index, text || letters, mapped(names, mapping, meaningAt(headings, index, origin))) ?? [];
  });
  const columns = [...groupBy(all, ({ target }) => target).values()].flatMap((rivals) => winners(rivals, origin, body));
  const layout = { table, origin, header, headings, score, body, columns };
  nameByDescription(layout);
  return layout;
}

/** An insurer's form has only a description to name each thing, and its "Item" column may just number the rows. */
function nameByDescription(layout: Layout): void {
  const { columns, body } = layout;
  const description = columns.find(({ target, rank }) => target === "description" && rank !== MAPPED);
  if (!description) return;
  const counter = columns.findIndex(
    ({ target, rank, index }) =>
      target === "name" &&
      rank >= 0 &&
      body.length > 1 &&
      body.slice(0, 3).every(({ cells }, at) => Number(cells[index]) === at + 1),
  );
  if (counter >= 0) columns.splice(counter, 1);
  // A link is no name. Each row then goes by its description or model, whichever will do.
  const hasLinks = body.some(({ cells }) => LINK.test(textOf(cells[description.index])));
  if (hasLinks && columns.some(({ target }) => target === "modelNumber")) return;
  if (!namesThings(columns) && mayStandIn(description, layout)) description.target = "name";
}

/** The first unknown column whose cells are mostly words, and mostly differ, as names do. */
export function likelyNames({ headings, columns, body }: Layout): number | undefined {
  return [...headings.keys()].find((index) => {
    if (columns.some((column) => column.index === index)) return false;
    const texts = body.slice(0, SAMPLE_ROWS).map(({ cells }) => textOf(cells[index]));
    return new Set(texts.filter((text) => /^\p{L}{3,}(?: |$)/u.test(text))).size > Math.max(1, texts.length * 0.75);
  });
}

/** Another column may name the things, unless what look like their names stand before it. */
export function mayStandIn({ index }: Column, layout: Layout): boolean {
  return index < (likelyNames(layout) ?? Infinity);
}

/** Tables with the same headings that stand side by side, each with the others' cells blanked. Or else the one table. */
export function sideBySide(table: Table): Table[] {
  const header = table.lines[findHeader(table.lines).at];
  const headings = header ? headingsOf(header) : [];
  const first = headings.find(Boolean);
  const starts = headings.flatMap((heading, at) => (heading === first ? at : []));
  const blocks = new Set(
    starts.map((start, at) =>
      headings
        .slice(start, starts[at + 1])
        .filter(Boolean)
        .join(),
    ),
  );
  if (starts.length < 2 || starts.length > MAX_SIDE_BY_SIDE || blocks.size > 1 || blocks.has(first ?? ""))
    return [table];
  return starts.map((start, at) => {
    const isInside = (index: number): boolean => (at === 0 || index >= start) && index < (starts[at + 1] ?? Infinity);
    const lines: Line[] = [];
    for (const line of table.lines)
      addLine(lines, { number: line.number, cells: line.cells.map((cell, index) => (isInside(index) ? cell : "")) });
    return { ...table, lines };
  });
}

export function columnAt(index: number, heading: string, meaning: Meaning | undefined): Column | undefined {
  return meaning && { ...meaning, index, heading, kind: isVerbatim(meaning) ? "text" : kindOf(meaning.target) };
}

/** What the caller says that a column of one of these names is, or else its usual meaning. */
export function mapped(names: string[], mapping: Mapping, usual: Meaning | undefined): Meaning | undefined {
  const entry = mapping.findLast(({ column }) => names.some((name) => nameKey(name) === nameKey(column)));
  if (!entry) return usual;
  const target = targetNamed(entry.field, entry.column);
  return target && { target, rank: MAPPED };
}

export function namesThings(columns: Column[]): boolean {
  return columns.some(({ target }) => IDENTIFYING.includes(target));
}

/** The headings of unused columns that have something in them. */
export function ignoredIn({ headings, columns, body }: Layout): string[] {
  return headings.flatMap((heading, index) => {
    const isUsed = columns.some((column) => column.index === index);
    return isUsed || !hasValues(body, index) ? [] : heading || `${columnLetters(index)} (no heading)`;
  });
}

function hasValues(lines: Line[], index: number): boolean {
  return lines.some(({ cells }) => !isBlank(cells[index]));
}

function headingsOf({ cells }: Line): string[] {
  return Array.from(cells, (cell) => textOf(cell).slice(0, MAX_HEADING_CHARACTERS).normalize());
}

/** A custom field of an export keeps its text, even under a name that we would read as a number or a day. */
function isVerbatim({ target, rank }: Meaning): boolean {
  return target.startsWith(FIELD_TARGET) && rank < 0 && rank !== MAPPED;
}

function originOf(headings: string[]): Origin {
  const present = new Set(headings.map((heading) => squash(heading.replace(/\(.*/, ""))));
  return MARKS.find(([, marks]) => marks.every((mark) => present.has(squash(mark))))?.[0] ?? "person";
}

function meaningAt(headings: string[], index: number, origin: Origin): Meaning | undefined {
  const heading = headings[index] ?? "";
  const asField = (header: string): Meaning => ({ target: `${FIELD_TARGET}${fieldNameOf(header)}`, rank: -1 });
  if (FIELD_HEADING.test(heading)) return asField(heading.replace(FIELD_HEADING, FIELD_PREFIX));
  // In our workbook, the custom fields follow the tags under their bare names.
  const tagsAt = origin === "own" ? headings.findIndex((other) => /^tags$/i.test(other)) : -1;
  if (tagsAt >= 0 && index > tagsAt && heading && !/^HB\./i.test(heading)) return asField(FIELD_PREFIX + heading);
  // Beside an author, or a column for the day of purchase, a bare "Date" is when the thing came out.
  const isRival = (other: string): boolean => OF_BOOKS.test(other) || meaningOf(other)?.target === "purchaseDate";
  if (BARE_DATE.test(heading) && headings.some((other) => !BARE_DATE.test(other) && isRival(other))) return undefined;
  const target = Object.entries(OWN_WORDS[origin] ?? {}).find(([word]) => word === squash(heading))?.[1];
  return target ? { target, rank: Number.MAX_SAFE_INTEGER } : meaningOf(heading);
}

/** Of several columns for one target, those to use. A column with nothing in it gives way. */
function winners(rivals: Column[], origin: Origin, body: Line[]): Column[] {
  const filled = rivals.filter(({ index, rank }) => rank < 0 || hasValues(body, index));
  const [best, second] = (filled.length > 0 ? filled : rivals).sort((a, b) => a.rank - b.rank) as [Column, Column?];
  if (!second) return [best];
  const { target, rank } = best;
  if (target.startsWith(FIELD_TARGET)) return filled.filter((column) => column.rank === rank);
  if (target === "tags" || USED_TOGETHER.includes(target))
    return filled.length > 0 && origin !== "own" ? filled : [best];
  if (second.rank === rank) {
    throw new Failure(
      `Columns ${columnLetters(best.index)} (${quote(best.heading)}) and ${columnLetters(second.index)} (${quote(second.heading)}) ` +
        `would both be ${target}. Leave one out: mapping=[{"column":"${columnLetters(second.index)}","field":"ignore"}]. ` +
        "If they belong to different tables, put each on a sheet of its own.",
    );
  }
  // "Model" beside "Model number" is the model's name.
  return target === "modelNumber" ? [best, { ...second, target: `${FIELD_TARGET}${second.heading}` }] : [best];
}

function targetNamed(field: string, column: string): Target | undefined {
  if (/^(ignored?|skip|none)$/i.test(field.trim())) return undefined;
  const custom = /^(?:HB\.)?(?:fields?|custom)(?:[.:]\s*"?(.+?)"?)?$/i.exec(field.trim());
  if (custom) return `${FIELD_TARGET}${custom[1] ?? column}`;
  const target = TARGET_NAMES.find((name) => squash(name) === squash(field)) ?? meaningOf(field)?.target;
  if (target) return target;
  throw new Failure(
    `mapping: ${quote(field)} is no field.${didYouMean(field, TARGET_NAMES)} There are: ${TARGET_NAMES.join(", ")}, ` +
      "field.NAME for a custom field, and ignore.",
  );
}
