import { Failure } from "../base/failure.ts";

/** Values stay text, for the tool's schema to type. A repeated key makes a list, and `set.name=x` an object. */
export function parsePairs(pairs: readonly string[]): Record<string, unknown> {
  const args: Record<string, unknown> = Object.create(null);
  for (const [index, pair] of pairs.entries()) {
    const [, key, value] = /^(?:--)?([^=\s]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) {
      throw new Failure(`Argument ${index + 1} is not key=value. Quote a value that has spaces: q="garden hose".`);
    }
    const parents = key.split(".");
    const last = parents.pop() as string;
    let holder = args;
    for (const parent of parents) {
      holder[parent] ??= Object.create(null);
      if (Object.getPrototypeOf(holder[parent]) !== null)
        throw new Failure(`${parent} is given both whole and in parts.`);
      holder = holder[parent] as typeof args;
    }
    holder[last] = last in holder ? [holder[last], value].flat() : value;
  }
  return args;
}
