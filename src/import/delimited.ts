import Papa from "papaparse";
import { Failure } from "../base/failure.ts";
import { addLine, type Line, type Table } from "./table.ts";

/** Tab comes first, so that it wins for a single column, whose cells may then hold commas. */
const SEPARATORS = ["\t", ",", ";", "|"];
const OPENING_CHARACTERS = 64 * 1024;
const MAX_CELLS = 5_000_000;

/** The opening rows as each separator would cut them. The headings then tell which is right. */
export function openings(text: string): Table[] {
  const opening = text.slice(0, OPENING_CHARACTERS);
  return SEPARATORS.map((separator) => {
    const { data } = Papa.parse<string[]>(tidied(opening, separator), {
      delimiter: separator,
      newline: "\n",
      skipEmptyLines: "greedy",
    });
    return { separator, lines: data.map((cells, at) => ({ number: at + 1, cells })) };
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
      const isMarkdown = data.every((cell) => /^(```\w*|:?-{3,}:?)?$/.test(cell.trim()));
      if (!isMarkdown) addLine(lines, { number, cells: data });
    },
  });
  return lines;
}

/** Papa Parse takes one kind of line end, and no space before a quote. What is inside quotes stays as it is. */
function tidied(text: string, separator: string): string {
  const quoted = `(?<![^\\r\\n${separator}])( *)("[^"]*(?:""[^"]*){0,9999}")(?:( *)(?![^\\r\\n${separator}])|(?=(.)))`;
  let tidy = "";
  let from = 0;
  const quotedOrLineEnd = new RegExp(`${quoted}|\\r\\n?`, "gs");
  for (const match of text.matchAll(quotedOrLineEnd)) {
    const { index } = match;
    const found = match[0];
    // The quoted cell without the spaces around it, or else a plain line end.
    const cell = match[2] ?? "\n";
    // A character after the closing quote, where the cell should have ended.
    const stray = match[4];
    if (found === cell && !stray) continue;
    tidy += text.slice(from, index) + cell;
    from = index + found.length;
    // Its row will be refused, and Papa Parse would first collect an error for every later quote.
    if (stray) return `${tidy}?`;
  }
  return tidy + text.slice(from);
}

/** Empty cells cost memory too, and a row is only seen once it is whole. */
function checkCells(text: string, separator: string): void {
  let cells = 0;
  for (const end of [separator, "\n", "\r"]) {
    for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + 1)) {
      if (++cells > MAX_CELLS) throw new Failure("It has too many cells: the limit is 5 million, empty ones included.");
    }
  }
}
