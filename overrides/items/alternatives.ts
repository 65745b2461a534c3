import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { compile } from "../../src/inventory/where/filter.ts";
import type { Expression } from "../../src/inventory/where/syntax.ts";

/** For a filter such as `-is:insured OR no:serial`: which of the two holds, since a row shows neither. */
export function alternativesMet(expression: Expression, snapshot: Snapshot): (thing: Thing) => string[] {
  const tests = alternativesIn(expression).flatMap((part) => {
    const words = wordsFor(part);
    return words ? [{ words, matches: compile(part, snapshot).matches }] : [];
  });
  return (thing) => tests.filter(({ matches }) => matches(thing)).map(({ words }) => words);
}

function alternativesIn(expression: Expression): Expression[] {
  if (expression.kind === "or") return expression.parts;
  return expression.kind === "and" ? expression.parts.flatMap(alternativesIn) : [];
}

function wordsFor(part: Expression): string | undefined {
  const isNegated = part.kind === "not";
  const term = isNegated ? part.part : part;
  if (term.kind !== "term") return undefined;
  const subject = term.field ?? term.values.map(({ text }) => text.toLowerCase()).join(" or ");
  if (term.key === "is") return subject === "insured" ? `${isNegated ? "not " : ""}insured` : undefined;
  if (term.key !== "has" && term.key !== "no") return undefined;
  return `${isNegated === (term.key === "no") ? "has" : "no"} ${subject}`;
}
