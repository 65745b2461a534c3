import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { assetIdIn, lookUpInUse, lookUpShortPath, uuidIn } from "../../src/inventory/references.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";

/** Resolves a reference for a read, which unlike a write may go by the only confident search hit. */
export async function findThing(reference: string, context: Context): Promise<Thing> {
  const { inventory } = await context.workspace();
  const snapshot = await inventory.read(context);
  const exact = lookUpInUse(snapshot, reference, "entity") ?? lookUpShortPath(snapshot, reference, "entity");
  if (exact) return exact;
  const isId = uuidIn(reference.trim()) ?? assetIdIn(reference.trim());
  const hits = isId ? [] : inventory.search((await inventory.view(context)).snapshot, reference).confident;
  if (hits.length < 2) return hits[0]?.thing ?? snapshot.resolve(reference, "entity");
  const rows = hits.slice(0, 10).map(({ thing }) => snapshot.label(thing));
  throw new Failure([
    `Nothing is named ${quote(reference)}, and ${hits.length} match it. Give the id of one:`,
    ...rows,
  ]);
}
