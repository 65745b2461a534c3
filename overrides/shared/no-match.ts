import { groupBy } from "../../src/base/groups.ts";
import { plural } from "../../src/base/text.ts";
import { findKey } from "../../src/inventory/fields.ts";
import type { Selection } from "../../src/inventory/inventory.ts";
import { statusOf } from "../../src/inventory/references.ts";
import type { Expression } from "../../src/inventory/where/syntax.ts";

/** Why a filter that selected nothing may have, and what would select something. Each sentence has a space before it. */
export function noMatchHint({
  snapshot,
  filter,
  expression,
}: Pick<Selection, "snapshot" | "filter" | "expression">): string {
  const statuses = groupBy(snapshot.all.filter(filter.matches).flatMap(statusOf), String);
  const ways = [...statuses].map(
    ([status, { length }]) => `is:${status} gives ${plural(length, status === "place" ? "place" : `${status} thing`)}`,
  );
  if (ways.length > 0) return ` Adding ${ways.join("; ")}.`;
  const key = repeatedKey(expression);
  return key ? ` Terms side by side must all hold: for either of two values, write ${key}:A,B.` : "";
}

/** A key that is asked to equal two things at once, as in `in:Kitchen in:Garage`. */
function repeatedKey(expression: Expression): string | undefined {
  const parts = expression.kind === "and" ? expression.parts : [];
  const keys = parts.flatMap((part) =>
    part.kind === "term" && findKey(part.key) && part.values.every(({ operator }) => !operator) ? part.key : [],
  );
  return keys.find((key, at) => keys.indexOf(key) !== at);
}
