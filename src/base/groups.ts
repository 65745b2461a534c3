export function groupBy<Value, Key>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

const SCANS_BEFORE_GROUPING = 4;

/** Looks values up by key. Building the index costs several scans, so the first few lookups just scan. */
export function finder<Value>(values: readonly Value[], keyOf: (value: Value) => string): (key: string) => Value[] {
  let groups: Map<string, Value[]> | undefined;
  let scans = 0;
  return (key) => {
    if (scans++ < SCANS_BEFORE_GROUPING) return values.filter((value) => keyOf(value) === key);
    groups ??= groupBy(values, keyOf);
    return groups.get(key) ?? [];
  };
}

/** How many entries give each value. */
export function tally<T>(entries: T[], keyOf: (entry: T) => string): Record<string, number> {
  return Object.fromEntries([...groupBy(entries, keyOf)].map(([key, same]) => [key, same.length]));
}
