import { nameKey } from "../base/text.ts";
import type { Column, Layout } from "./columns.ts";
import { readNumber } from "./numbers.ts";
import { type Cell, isBlank, type Line } from "./table.ts";

const WORD = "(?:(?:grand |sub-?)?totals?|sum|(?:zwischen)?summe|gesamt(?:summe)?|totaal|totale|итого|合计|合計)";
const TOTAL = new RegExp(`^${WORD}(?: value| cost)?(?: ?\\(.{1,4}\\))?:?$`, "i");
const TOTAL_OF = new RegExp(`^${WORD}(?: for| of|:| -)? (.+?):?$|^(.+?) ${WORD}:?$`, "i");

const textOf = (cell: Cell | undefined): string => String(cell ?? "").trim();
const isGrouping = ({ target }: Column): boolean => /^(location|category|tags)$/.test(target);

/** Says why a row is no thing, if it is not. */
export function skipper({ columns, header, body, origin }: Layout): (line: Line) => string | undefined {
  let groups: Set<string> | undefined;
  /** "Kitchen total" is one where the sheet has a kitchen. "Total Gym" is a thing. */
  const namesTotal = (text: string): boolean => {
    const [, after, before = after] = (text.length < 200 && TOTAL_OF.exec(text)) || [];
    if (before === undefined || TOTAL.test(text)) return TOTAL.test(text);
    groups ??= new Set(
      columns.filter(isGrouping).flatMap(({ index }) => body.map(({ cells }) => nameKey(textOf(cells[index])))),
    );
    return groups.has(nameKey(before));
  };
  const couldBeSum = ({ index }: Column, cell: Cell | undefined): boolean =>
    body.every(({ cells }) => amountOf(cells[index]) <= amountOf(cell));

  return (line) => {
    const { cells } = line;
    const textAt = ({ index }: Column): string => textOf(cells[index]);
    const filled = columns.filter(({ index }) => !isBlank(cells[index]));
    if (filled.some((column) => column.target === "orderStatus" && /^cancel/i.test(textAt(column)))) return "cancelled";
    if (filled.length > 1 && filled.every((column) => textAt(column) === column.heading)) return "the headings again";
    const words = filled.filter(({ kind }) => kind !== "money" && kind !== "number" && kind !== "flag");
    if (words.length > 0) {
      const naming = words.length === 1 ? words : words.filter((column) => !isGrouping(column));
      const isSum = filled.length > words.length && origin !== "own" && naming.length === 1;
      return isSum && naming.every((column) => namesTotal(textAt(column))) ? "a total" : undefined;
    }
    if (cells.slice(header.cells.length).some((cell) => !isBlank(cell))) return undefined;
    // A template's formulas and tick boxes fill its unused rows.
    if (filled.every((column) => !/[1-9]/.test(textAt(column)))) return "naming nothing";
    const isLast = line === body.at(-1) && body.length > 2;
    const isSum = isLast && filled.every((column) => couldBeSum(column, cells[column.index]));
    return isSum || cells.some((cell) => TOTAL.test(textOf(cell))) ? "a total" : undefined;
  };
}

/** The column's style is not settled yet, and either will do to compare sizes. */
function amountOf(cell: Cell | undefined): number {
  return readNumber(textOf(cell), "point") ?? readNumber(textOf(cell), "comma") ?? 0;
}
