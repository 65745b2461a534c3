import { Failure } from "../base/failure.ts";
import { groupBy } from "../base/groups.ts";
import { didYouMean, nameKey, quote, squash } from "../base/text.ts";
import { type CellKind, FIELD_PREFIX, fieldNameOf, LINK_COLUMNS } from "../spreadsheet/format.ts";
import { FIELD_TARGET, kindOf, type Meaning, meaningOf, TARGET_NAMES, type Target } from "./headings.ts";
import { checkRows, columnIndex, columnLetters, isBlank, type Line, MAX_TITLE_ROWS, type Table } from "./table.ts";

export type Mapping = { column: string; field: string }[];

export interface Column extends Meaning {
  index: number;
  heading: string;
  kind: CellKind;
}

/** Who wrote the file. `own` is this server's export, whose text is taken exactly as it stands. */
export type Origin = "own" | "homebox" | "sortly" | "amazon" | "snipe" | "person";

export interface Layout {
  origin: Origin;
  header: Line;
  /** The rows below the headings. */
  body: Line[];
  columns: Column[];
  /** The headings of unused columns that have something in them. */
  ignored: string[];
}

const IDENTIFYING: Target[] = ["name", "description", "assetId", "url", "ref"];
const USED_TOGETHER: Target[] = ["location", "category"];
const MAPPED = -2;
const MAX_HEADING_CHARACTERS = 300;
const MAX_VALUES = 1_000_000;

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
  const mapped = new Set(mapping.map(({ column }) => nameKey(column)));
  const scores = lines.slice(0, MAX_TITLE_ROWS + 1).map((line) => {
    const headings = headingsOf(line).filter(Boolean);
    const known = new Set(
      headings.flatMap((heading) => {
        if (mapped.has(nameKey(heading))) return heading;
        return isFieldHeading(heading) ? heading : (meaningOf(heading)?.target ?? []);
      }),
    );
    return known.size + headings.length / (headings.length + 1);
  });
  const score = Math.max(0, ...scores);
  return { at: scores.indexOf(score), score };
}

export function layoutOf({ lines }: Table, mapping: Mapping = []): Layout {
  const { at } = findHeader(lines, mapping);
  const header = lines[at];
  if (!header) throw new Failure("It is empty.");
  const headings = headingsOf(header);
  const body = lines.slice(at + 1);
  checkRows(body.length);
  if (body.reduce((count, { cells }) => count + cells.filter((cell) => cell !== "").length, 0) > MAX_VALUES)
    throw new Failure("It has too many filled cells: the limit is 1 million. Import it in parts.");
  const origin = originOf(headings);
  const meanings = headings.map((_, index) => meaningAt(headings, index, origin));
  for (const { column, field } of mapping) {
    const target = targetNamed(field, column);
    meanings[indexOf(column, headings)] = target && { target, rank: MAPPED };
  }
  const hasValues = (index: number): boolean => body.some(({ cells }) => !isBlank(cells[index]));
  const all = meanings.flatMap((meaning, index): Column[] => {
    if (!meaning) return [];
    const heading = headings[index] || columnLetters(index);
    return [
      {
        ...meaning,
        index,
        heading,
        kind: isVerbatim(meaning) ? "text" : kindOf(meaning.target),
      },
    ];
  });
  const columns = [...groupBy(all, ({ target }) => target).values()].flatMap((rivals) =>
    winners(rivals, origin, hasValues),
  );
  checkNames(columns, headings, header);
  if (body.length === 0) throw new Failure(`It has headings in row ${header.number}, and no rows below them.`);
  const used = new Set(columns.map(({ index }) => index));
  const ignored = headings.flatMap((heading, index) =>
    used.has(index) || !hasValues(index) ? [] : heading || `${columnLetters(index)} (no heading)`,
  );
  return { origin, header, body, columns, ignored };
}

function headingsOf({ cells }: Line): string[] {
  return Array.from(cells, (cell) =>
    String(cell ?? "")
      .trim()
      .slice(0, MAX_HEADING_CHARACTERS)
      .normalize(),
  );
}

/** A custom field of an export keeps its text, even under a name that we would read as a number or a day. */
function isVerbatim({ target, rank }: Meaning): boolean {
  return target.startsWith(FIELD_TARGET) && rank < 0 && rank !== MAPPED;
}

function isFieldHeading(heading: string): boolean {
  return heading.length > FIELD_PREFIX.length && heading.toLowerCase().startsWith(FIELD_PREFIX.toLowerCase());
}

function originOf(headings: string[]): Origin {
  const present = new Set(headings.map((heading) => squash(heading.replace(/\(.*/, ""))));
  return MARKS.find(([, marks]) => marks.every((mark) => present.has(squash(mark))))?.[0] ?? "person";
}

function meaningAt(headings: string[], index: number, origin: Origin): Meaning | undefined {
  const heading = headings[index] ?? "";
  const asField = (header: string): Meaning => ({ target: `${FIELD_TARGET}${fieldNameOf(header)}`, rank: -1 });
  if (isFieldHeading(heading)) return asField(heading);
  // In our workbook, the custom fields follow the tags under their bare names.
  const tagsAt = origin === "own" ? headings.findIndex((other) => /^tags$/i.test(other)) : -1;
  if (tagsAt >= 0 && index > tagsAt && heading && !/^HB\./i.test(heading)) return asField(FIELD_PREFIX + heading);
  const target = Object.entries(OWN_WORDS[origin] ?? {}).find(([word]) => word === squash(heading))?.[1];
  return target ? { target, rank: Number.MAX_SAFE_INTEGER } : meaningOf(heading);
}

/** Of several columns for one target, those to use. A column with nothing in it gives way. */
function winners(rivals: Column[], origin: Origin, hasValues: (index: number) => boolean): Column[] {
  const filled = rivals.filter(({ index, rank }) => rank < 0 || hasValues(index));
  const [best, second] = (filled.length > 0 ? filled : rivals).sort((a, b) => a.rank - b.rank) as [Column, Column?];
  if (!second) return [best];
  const { target, rank } = best;
  if (target.startsWith(FIELD_TARGET)) return filled.filter((column) => column.rank === rank);
  if (target === "tags" || USED_TOGETHER.includes(target))
    return filled.length > 0 && origin !== "own" ? filled : [best];
  if (second.rank === rank) {
    throw new Failure(
      `Columns ${columnLetters(best.index)} (${quote(best.heading)}) and ${columnLetters(second.index)} (${quote(second.heading)}) ` +
        `would both be ${target}. Leave one out: mapping=[{"column":"${columnLetters(second.index)}","field":"ignore"}].`,
    );
  }
  // "Model" beside "Model number" is the model's name.
  return target === "modelNumber" ? [best, { ...second, target: `${FIELD_TARGET}${second.heading}` }] : [best];
}

/** An insurer's form has only a description to name each thing. */
function checkNames(columns: Column[], headings: string[], header: Line): void {
  const found = IDENTIFYING.map((wanted) => columns.find(({ target }) => target === wanted));
  const [name, description, ...ids] = found;
  if (name || ids.some(Boolean)) return;
  if (description) description.target = "name";
  else {
    throw new Failure(
      `No column holds the things' names. Row ${header.number} was taken for the headings: ${listed(headings)}. ` +
        `Say which it is, as in mapping=[{"column":${quote(headings.find(Boolean) ?? "A")},"field":"name"}], ` +
        "or put a row of headings above the data.",
    );
  }
}

function indexOf(column: string, headings: string[]): number {
  const byHeading = headings.findIndex((heading) => nameKey(heading) === nameKey(column));
  const index = byHeading < 0 && /^[A-Z]{1,2}$/.test(column) ? columnIndex(column) : byHeading;
  if (index >= 0 && index < headings.length) return index;
  throw new Failure(
    `mapping: there is no column ${quote(column)}.${didYouMean(column, headings)} There are: ${listed(headings)}.`,
  );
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

function listed(headings: string[]): string {
  return headings.filter(Boolean).slice(0, 40).map(quote).join(", ");
}
