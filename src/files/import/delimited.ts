import Papa from "papaparse";
import { Failure } from "../../base/failure.ts";
import { addLine, type Line, type Table } from "./table.ts";

/** Tab comes first, so that it wins for a single column, whose cells may then hold commas. */
const SEPARATORS = ["\t", ",", ";", "|"];
const OPENING_CHARACTERS = 64 * 1024;
const MOST_CELLS = 10_000_000;

/** The opening rows as each separator would cut them. The headings then tell which is right. */
export function openings(text: string): Table[] {
  const opening = text.slice(0, OPENING_CHARACTERS);
  return SEPARATORS.map((separator) => {
    const { data } = Papa.parse<string[]>(tidied(opening, separator), {
      delimiter: separator,
      newline: "\n",
      skipEmptyLines: "greedy",
    });
    return { separator, lines: data.map((cells, at) => ({ number: at + 1, cells })), notes: [] };
  });
}

export function readDelimited(text: string, separator: string): Line[] {
  checkCells(text, separator);
  const lines: Line[] = [];
  let number = 0;
  Papa.parse<string[]>(tidied(text, separator), {
    delimiter: separator,
    newline: "\n",
    fastMode: false,
    step({ data, errors }) {
      number++;
      if (errors.length > 0) {
        throw new Failure(
          `Row ${number} has a cell that opens with a quote (") and does not end with one. ` +
            "Put the whole cell in quotes, and double each quote inside it.",
        );
      }
      const isMarkdown = data.every((cell) => /^\s*(```\w*|:?-{3,}:?)?\s*$/.test(cell));
      if (!isMarkdown) addLine(lines, number, data);
    },
  });
  return lines;
}

/** Papa Parse takes one kind of line end, and no space before a quote. What is inside quotes stays as it is. */
function tidied(text: string, separator: string): string {
  const quotedOrLineEnd = new RegExp(`(?<![^\\r\\n${separator}]) *("[^"]*(?:""[^"]*){0,9999}")|\\r\\n?`, "g");
  return text.replace(quotedOrLineEnd, (_, quoted?: string) => quoted ?? "\n").replace(/"\s+$/, '"');
}

/** Empty cells cost memory too, and a row is only seen once it is whole. */
function checkCells(text: string, separator: string): void {
  let cells = 0;
  for (const end of [separator, "\n", "\r"]) {
    for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + 1)) {
      if (++cells > MOST_CELLS)
        throw new Failure("It has too many cells: the limit is 10 million, empty ones included.");
    }
  }
}
