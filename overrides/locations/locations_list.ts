import { z } from "zod";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { defineTool } from "../define.ts";
import { answerFromMirror, childrenByName } from "../shared/tree.ts";

export default defineTool({
  description: "Every place with its id and its parent's id, each before the places inside it.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => answerFromMirror(context, (snapshot) => placesUnder("", snapshot)),
});

function placesUnder(parentId: string, snapshot: Snapshot): object[] {
  return childrenByName(parentId, snapshot).flatMap(({ id, name, isPlace }) => {
    const below = placesUnder(id, snapshot);
    return isPlace ? [{ id, name, parentId: parentId || null }, ...below] : below;
  });
}
