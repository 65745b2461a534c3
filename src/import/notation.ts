import { quote } from "../base/text.ts";
import type { Column } from "./columns.ts";
import { type Problems, rowName } from "./problems.ts";
import type { Line } from "./table.ts";

/** A kind of value that is written in two styles, such as day first and month first. */
export interface Notation<Style extends string, Value> {
  /** The argument that settles the style. */
  argument: string;
  styles: [Style, Style];
  words: Record<Style, string>;
  read(text: string, style: Style): Value | undefined;
}

export interface Sample {
  column: Column;
  /** Each different text in the column, with the first row that has it. */
  texts: Map<string, Line>;
}

/** Gives every value that a text can be in its column's styles: none, one, or two where the column mixes them. */
export type Parser<Value> = (text: string) => Value[];

/**
 * Finds each column's style: the one `given`, else what its cells prove, else what the other columns prove, else the
 * `usual` one of the program that wrote the file. Where it would be a guess, that is a problem.
 */
export function parsersFor<Style extends string, Value>(
  notation: Notation<Style, Value>,
  samples: Sample[],
  { given, usual }: { given?: Style; usual?: Style },
  problems: Problems,
): [Column, Parser<Value>][] {
  const { argument, styles, words, read } = notation;
  const weighed = samples.map((sample) => ({ ...sample, ...weigh(notation, sample) }));
  const witness = weighed.find(({ proven }) => proven.length > 0)?.column.heading;
  const shared = [...new Set(weighed.flatMap(({ proven }) => proven))];

  return weighed.map(({ column, texts, proven, doubtful }) => {
    let chosen = given ? [given] : proven;
    const followsOthers = chosen.length === 0 && shared.length === 1;
    if (followsOthers) chosen = shared;
    else if (chosen.length === 0 && shared.length === 0 && usual) chosen = [usual];

    if (doubtful && chosen.length === 0) {
      const readings = styles.map((style) => `${words[style]} (${read(doubtful, style)})`).join(" or ");
      const choices = styles.map((style) => `${argument}="${style}"`).join(" or ");
      const example = `${quote(doubtful)} in ${rowName(texts.get(doubtful) as Line)} could be ${readings}`;
      problems.add(`Column ${quote(column.heading)} is ambiguous: ${example}. Ask which, then pass ${choices}.`);
    } else if (doubtful || proven.length > 0) {
      column.style = chosen.map((style) => words[style]).join(" or ") + (followsOthers ? `, like ${witness}` : "");
    }
    const tried = chosen.length > 0 ? chosen : styles;
    return [column, (text) => [...new Set(tried.flatMap((style) => read(text, style) ?? []))]];
  });
}

/** The styles that some cell can only be read in, and a cell that gives a different value in each. */
function weigh<Style extends string>(
  { styles, read }: Notation<Style, unknown>,
  { texts }: Sample,
): { proven: Style[]; doubtful?: string } {
  const proven = new Set<Style>();
  let doubtful: string | undefined;
  for (const text of texts.keys()) {
    const [first, second] = styles.map((style) => read(text, style));
    if (first === second) continue;
    if (second === undefined) proven.add(styles[0]);
    else if (first === undefined) proven.add(styles[1]);
    else doubtful ??= text;
  }
  return { proven: [...proven], doubtful };
}
