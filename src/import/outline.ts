/** Reads a sheet's shape as a person does: which rows are things, and which are headings or totals around them. */
import { nameKey } from "../base/text.ts";
import type { Column, Layout } from "./columns.ts";
import { readNumber } from "./numbers.ts";
import type { Remarks } from "./problems.ts";
import { isRoom } from "./rooms.ts";
import { type Cell, isBlank, type Line, textOf } from "./table.ts";

const WORD = "(?:(?:grand |sub-? ?)?totals?|sum|(?:zwischen)?summe|gesamt(?:summe)?|totaal|totale|итого|合计|合計)";
const TOTAL = new RegExp(`^${WORD}(?: value| cost)?(?: ?\\(.{1,4}\\))?:?$`, "i");
const TOTAL_OF = new RegExp(`^${WORD}(?: for| of|:| -)? (.+?):?$|^(.+?) ${WORD}:?$`, "i");
const MAX_LABEL_CHARACTERS = 60;

/** The rows that may be things, each with the heading that it stands under. */
export function outline(layout: Layout, remarks: Remarks): Map<Line, string | undefined> {
  const { table, header, columns, origin } = layout;
  const isHandMade = origin === "person";
  const totals = origin === "own" ? new Set<Line>() : totalsIn(layout);
  const headings = isHandMade ? headingsIn(layout, totals) : new Map<Line, string>();
  const status = columns.find(({ target }) => target === "orderStatus");
  const reasonToSkip = (line: Line): string | undefined => {
    if (line.number < header.number) return "above the headings";
    if (totals.has(line)) return "a total";
    if (repeatsHeader(line, layout)) return "the headings again";
    if (status && /^cancel/i.test(textAt(line, status))) return "cancelled";
    // A template's formulas and tick boxes fill its unused rows.
    const isUnused = columns.every((column) => !(column.kind === "text" ? /\S/ : /[1-9]/).test(textAt(line, column)));
    return isUnused ? "naming nothing" : undefined;
  };

  const things = new Map<Line, string | undefined>();
  let heading: string | undefined;
  for (const line of table.lines) {
    if (line === header) continue;
    heading = headings.get(line) ?? heading;
    const reason = reasonToSkip(line);
    if (headings.has(line)) remarks.add("A heading for the rows below it", line, heading);
    else if (reason) remarks.add(`Skipped, ${reason}`, line);
    else things.set(line, heading);
  }
  if (isHandMade) {
    doubtLabels([...things.keys()], columns, remarks);
    carryDown([...things.keys()], columns, remarks);
  }
  return things;
}

/** Nothing tells an unmarked heading from a thing with only a name, so the owner is shown the ones above fuller rows. */
function doubtLabels(lines: Line[], columns: Column[], remarks: Remarks): void {
  const name = columns.find(({ target }) => target === "name");
  for (const [at, line] of lines.entries()) {
    const below = lines[at + 1];
    if (name && below && labelOf(line) === textAt(line, name) && !labelOf(below))
      remarks.add(
        "Has only a name, and is read as a thing. If it is a heading, end it with a colon",
        line,
        labelOf(line),
      );
  }
}

function textAt({ cells }: Line, { index }: Column): string {
  return textOf(cells[index]);
}

function isGrouping({ target }: Column): boolean {
  return target === "location" || target === "category" || target === "tags";
}

function repeatsHeader(line: Line, { columns }: Layout): boolean {
  const filled = columns.filter((column) => textAt(line, column) !== "");
  return filled.length > 1 && filled.every((column) => textAt(line, column) === column.heading);
}

/** The text of a row that holds one short text and nothing else. */
function labelOf({ cells }: Line): string | undefined {
  const [cell, other] = cells.filter((one) => !isBlank(one));
  const isLabel = other === undefined && typeof cell === "string" && /\p{L}/u.test(cell);
  return isLabel && cell.length <= MAX_LABEL_CHARACTERS ? cell.trim() : undefined;
}

/** "Kitchen" for "Kitchen total". */
function groupTotalled(text: string): string | undefined {
  const [, after, before] = (text.length <= MAX_LABEL_CHARACTERS && TOTAL_OF.exec(text)) || [];
  return after ?? before;
}

/** "Kitchen total" is one where the sheet has a kitchen, or where it adds up. "Total Gym" is a thing. */
function totalsIn({ body, columns }: Layout): Set<Line> {
  const grouping = columns.filter(isGrouping);
  const naming = columns.filter((column) => column.kind === "text" && !isGrouping(column));
  const amounts = columns.filter(({ kind }) => kind === "money");
  const groups = new Set(
    body.flatMap((line) => [labelOf(line) ?? "", ...grouping.map((column) => textAt(line, column))].map(nameKey)),
  );
  const totals = new Set<Line>();
  const things: Line[] = [];
  const addsUp = (line: Line): boolean => amounts.some(({ index }) => isSumOfLast(things, index, line.cells[index]));
  for (const line of body) {
    const names = naming.map((column) => textAt(line, column)).filter(Boolean);
    const isTotal = (text: string): boolean => {
      const group = groupTotalled(text);
      return TOTAL.test(text) || (group !== undefined && (groups.has(nameKey(group)) || isRoom(group) || addsUp(line)));
    };
    // A row that names nothing may have its label in any column.
    const labels = names.length > 0 ? names : line.cells.map(textOf);
    if (names.length <= 1 && labels.some(isTotal)) totals.add(line);
    else things.push(line);
  }
  return totals;
}

/** Whether a cell is the sum of two or more of the rows just above it. */
function isSumOfLast(lines: Line[], index: number, cell: Cell | undefined): boolean {
  // The column's style is not settled yet, and either will do here.
  const amountOf = (one: Cell | undefined): number =>
    readNumber(textOf(one), "point") ?? readNumber(textOf(one), "comma") ?? 0;
  let left = amountOf(cell);
  for (let count = 1; count <= lines.length && left > 0; count++) {
    left -= amountOf(lines.at(-count)?.cells[index]);
    if (Math.abs(left) < 0.005) return count > 1;
  }
  return false;
}

/** A row with just a name may be a thing too, so a heading must show that it is one. */
function headingsIn(layout: Layout, totals: Set<Line>): Map<Line, string> {
  const { table, header, body, columns } = layout;
  const totalled = new Set(
    [...totals].flatMap(({ cells }) => cells.map((cell) => nameKey(groupTotalled(textOf(cell)) ?? ""))),
  );
  const title = table.lines.findLast(({ number }) => number < header.number);
  const titleLabel = title && labelOf(title);
  const headings = new Map<Line, string>();
  let hasTablePerHeading = false;
  for (const [at, line] of body.entries()) {
    const label = labelOf(line);
    const [above = header, below] = [body[at - 1], body[at + 1]];
    if (!label || !below || totals.has(line) || label === titleLabel) continue;
    // A room in its own column is carried down instead.
    if (columns.some((column) => isGrouping(column) && textAt(line, column))) continue;
    const opensTable = repeatsHeader(below, layout);
    const isMarked = line.isMerged || label.endsWith(":") || totalled.has(nameKey(label));
    // Words in a first column that is for numbering the rows.
    const isInMargin =
      !/\d/.test(label) &&
      !isBlank(line.cells[0]) &&
      !columns.some(({ index, kind }) => index === 0 && kind === "text");
    const followsBreak = headings.size > 0 && (totals.has(above) || line.number > above.number + 1) && !labelOf(below);
    hasTablePerHeading ||= opensTable;
    if (isMarked || isRoom(label) || opensTable || isInMargin || followsBreak)
      headings.set(line, label.replace(/:$/, ""));
  }
  if (title && titleLabel && (hasTablePerHeading || isRoom(titleLabel))) headings.set(title, titleLabel);
  return headings;
}

/** A room or category that stands before the names, and is written only where it changes, counts for the rows below. */
function carryDown(lines: Line[], columns: Column[], remarks: Remarks): void {
  const [first] = lines;
  const nameAt = columns.find(({ target }) => target === "name")?.index ?? 0;
  for (const target of ["location", "category"]) {
    const column = columns.find((one) => one.target === target);
    if (!first || !column || !textAt(first, column) || (column.index > nameAt && !labelOf(first))) continue;
    const written = lines.map((line) => textAt(line, column)).filter(Boolean);
    if (written.some((text, at) => text === written[at - 1])) continue;
    let carried = "";
    for (const line of lines) {
      if (!textAt(line, column)) remarks.add(`Takes its ${column.heading} from the row above`, line);
      carried = textAt(line, column) || carried;
      line.cells[column.index] = carried;
    }
  }
}
