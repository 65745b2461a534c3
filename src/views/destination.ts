import { plural, quote } from "../base/text.ts";

const MAX_NAMES = 5;

/** Names where files go. With no things, that is the inbox. */
export function destinationOf(things: readonly { name: string }[]): string {
  if (things.length === 0) return "the inbox";
  const names = things.slice(0, MAX_NAMES).map(({ name }) => quote(name));
  if (things.length > MAX_NAMES) names.push(plural(things.length - MAX_NAMES, "other thing"));
  return new Intl.ListFormat("en").format(names);
}
