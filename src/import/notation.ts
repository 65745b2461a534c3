import { quote } from "../base/text.ts";
import type { Column } from "./columns.ts";
import type { Problems } from "./problems.ts";

/** A kind of value that is written in two styles, such as day first and month first. */
export interface Notation<Style extends string, Value> {
  /** The argument that settles the style. */
  argument: string;
  styles: [Style, Style];
  /** Whether one column may use both, so long as no cell can be read both ways. */
  mayMix: boolean;
  words: Record<Style, string>;
  read(text: string, style: Style): Value | undefined;
}

export interface Example {
  text: string;
  row: number;
}

/** What a column's cells say about its style. */
export interface Evidence<Style> {
  column: Column;
  /** A cell that can be read in this style only. */
  proofs: Map<Style, Example>;
  /** A cell that gives a different value in each. */
  doubtful?: Example;
}

/** `texts` holds each different cell, with the first row that has it. */
export function weigh<Style extends string>(
  { styles, read }: Notation<Style, unknown>,
  column: Column,
  texts: Map<string, number>,
): Evidence<Style> {
  const evidence: Evidence<Style> = { column, proofs: new Map() };
  for (const [text, row] of texts) {
    const first = read(text, styles[0]);
    const second = read(text, styles[1]);
    if (first === second) continue;
    const only = second === undefined ? styles[0] : first === undefined ? styles[1] : undefined;
    if (!only) evidence.doubtful ??= { text, row };
    else if (!evidence.proofs.has(only)) evidence.proofs.set(only, { text, row });
  }
  return evidence;
}

export interface Hints<Style> {
  /** The caller's word. */
  given?: Style;
  /** That of the program that wrote the file. */
  usual?: Style;
  /** Of all the file's columns of this kind. */
  others: Evidence<Style>[];
}

/** The styles to read a column in, and what to say about them. Where it would be a guess, that is a problem. */
export function decide<Style extends string>(
  notation: Notation<Style, unknown>,
  { column, proofs, doubtful }: Evidence<Style>,
  { given, usual, others }: Hints<Style>,
  problems: Problems,
): { styles: Style[]; remark?: string } {
  const { argument, styles, words, mayMix, read } = notation;
  const one = (style: Style, why = "") => ({ styles: [style], remark: words[style] + why });
  const [proven, ...more] = proofs.keys();
  if (!proven && !doubtful) return { styles: given ? [given] : styles };
  if (given) return one(given);
  if (proven && more.length === 0) return one(proven);
  if (!doubtful && mayMix) return { styles };
  const cite = ({ text, row }: Example): string => `${quote(text)} in row ${row}`;
  if (proven) {
    const both = [...proofs].map(([style, example]) => `${cite(example)} is ${words[style]}`).join(", and ");
    problems.add(`Column ${quote(column.heading)} is written in two ways: ${both}. Make it one.`);
    return { styles };
  }
  const witnesses = others.filter((other) => other.proofs.size > 0);
  const [shared, rival] = new Set(witnesses.flatMap((other) => [...other.proofs.keys()]));
  if (shared && !rival) return one(shared, `, like ${witnesses[0]?.column.heading}`);
  if (usual && !shared) return one(usual);
  const example = doubtful as Example;
  const readings = styles.map((style) => `${words[style]} (${read(example.text, style)})`).join(" or ");
  const choices = styles.map((style) => `${argument}="${style}"`).join(" or ");
  problems.add(
    `Column ${quote(column.heading)} is ambiguous: ${cite(example)} could be ${readings}. Ask which, then pass ${choices}.`,
  );
  return { styles };
}
