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

/** How many entries give each value. */
export function tally<T>(entries: T[], keyOf: (entry: T) => string): Record<string, number> {
  return Object.fromEntries([...groupBy(entries, keyOf)].map(([key, same]) => [key, same.length]));
}
