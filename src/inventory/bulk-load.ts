import { nameKey } from "../base/text.ts";
import type { Homebox } from "../homebox/homebox.ts";
import type { Contents } from "./contents.ts";
import { CONVENTION_FIELDS } from "./conventions.ts";
import { chainAbove } from "./snapshot.ts";
import { type Thing, thingFromExport } from "./thing.ts";

/** These decide what is owned, lent or spent, so no answer is right without them. */
const CONVENTIONS = new Set(Object.values(CONVENTION_FIELDS).map(nameKey));

/** Fills in the unread things from Homebox's export, and gives them as they were. Throws if it cannot. */
export async function loadInBulk(homebox: Homebox, contents: Contents): Promise<Thing[]> {
  const { readExport } = await import("../homebox/export.ts");
  if (hasCycle(contents.things)) throw new Error("some things contain one another");
  const wanted = [...contents.unread].flatMap((id) => contents.things.get(id) ?? []);
  const exported = await readExport(homebox);
  for (const thing of wanted) {
    const row = exported.get(thing.id);
    const held = contents.things.get(thing.id);
    // The export has no stamps. If the list has shown a newer one meanwhile, the row may be from before that edit.
    if (!row || !held || held.readAt > 0 || held.updatedAt !== thing.updatedAt) continue;
    if (row.missingFields.some((name) => CONVENTIONS.has(nameKey(name)))) continue;
    contents.takeExported(thingFromExport(row, held));
  }
  return wanted;
}

function hasCycle(things: ReadonlyMap<string, Thing>): boolean {
  const parents = new Set([...things.values()].flatMap(({ parentId }) => things.get(parentId) ?? []));
  return [...parents].some((parent) => (chainAbove(parent, things).at(-1) ?? parent).parentId === parent.id);
}
