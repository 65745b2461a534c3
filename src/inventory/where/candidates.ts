import { needsOf } from "./filter.ts";
import type { Expression } from "./syntax.ts";

const ALWAYS: Expression = { kind: "and", parts: [] };
const NEVER: Expression = { kind: "or", parts: [] };

/** The rest of a filter: it matches every thing that the whole could match, whatever files the thing has. */
export function withoutFileTerms(expression: Expression, isNegated = false): Expression {
  if (expression.kind === "not") return { kind: "not", part: withoutFileTerms(expression.part, !isNegated) };
  if (expression.kind !== "term") {
    return { kind: expression.kind, parts: expression.parts.map((part) => withoutFileTerms(part, isNegated)) };
  }
  if (!needsOf(expression).has("files")) return expression;
  if (expression.values.length === 1) return isNegated ? NEVER : ALWAYS;
  const parts = expression.values.map((value) => ({ ...expression, values: [value] }));
  return withoutFileTerms({ kind: "or", parts }, isNegated);
}
