/** Keeps the order of `values`, but moves each one's parents ahead of it. A cycle is cut where it is first entered. */
export function parentsFirst<Value>(values: readonly Value[], parentsOf: (value: Value) => readonly Value[]): Value[] {
  const seen = new Set<Value>();
  const ordered: Value[] = [];
  const visit = (value: Value): void => {
    if (seen.has(value)) return;
    seen.add(value);
    for (const parent of parentsOf(value)) visit(parent);
    ordered.push(value);
  };
  for (const value of values) visit(value);
  return ordered;
}
