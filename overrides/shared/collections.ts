import { existsSync } from "node:fs";
import { UnknownChange } from "../../src/base/failure.ts";
import { collectionFolder } from "../../src/changes/workspace.ts";
import { chooseCollection, findCollections, type Identity } from "../../src/homebox/identity.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";

type Run = (context: Context) => Promise<Reply>;

/** Runs a call in the collection that it names, or in the one that its token or change id belongs to. */
export async function runInCollection(wanted: string | undefined, context: Context, run: Run): Promise<Reply> {
  const chosen = wanted ? await contextFor(wanted, context) : context;
  try {
    return await run(chosen);
  } catch (error) {
    if (!(error instanceof UnknownChange)) throw error;
    const { homebox, personFolder } = await chosen.workspace();
    const { otherCollections } = await homebox.signIn().catch(() => homebox.identity);
    // One that was never opened here holds no token and no change.
    for (const { id } of otherCollections.filter(({ id }) => existsSync(collectionFolder(personFolder, id)))) {
      try {
        return await run(await contextFor(id, context));
      } catch (other) {
        if (!(other instanceof UnknownChange)) throw other;
      }
    }
    throw error;
  }
}

async function contextFor(wanted: string, context: Context): Promise<Context> {
  const { homebox } = await context.workspace();
  const isKnown = findCollections(allOf(homebox.identity), wanted).length === 1;
  // Collections are made, joined and renamed without an event.
  const identity = isKnown ? homebox.identity : await homebox.signIn();
  const { id } = chooseCollection(allOf(identity), wanted, "Give as collection one of");
  return id === identity.collection.id ? context : { ...context, ...context.inCollection(id) };
}

function allOf({ collection, otherCollections }: Identity): Identity["otherCollections"] {
  return [collection, ...otherCollections];
}
