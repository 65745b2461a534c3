import { z } from "zod";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { defineTool } from "../define.ts";
import { answerFromMirror, childrenByName, nodeOf } from "../shared/tree.ts";

export default defineTool({
  description: "The places as a nested tree, with their items if asked.",
  risk: "read",
  input: z.object({ withItems: z.boolean().default(false) }),
  run: ({ withItems }, context) => answerFromMirror(context, (snapshot) => treeUnder("", snapshot, withItems)),
});

/** An item that holds a place is always shown, or that place would be missing. */
function treeUnder(parentId: string, snapshot: Snapshot, withItems: boolean): object[] {
  return childrenByName(parentId, snapshot).flatMap((thing) => {
    const children = treeUnder(thing.id, snapshot, withItems);
    return withItems || thing.isPlace || children.length > 0 ? [{ ...nodeOf(thing), children }] : [];
  });
}
